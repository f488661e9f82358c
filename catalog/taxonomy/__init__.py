"""Attributes, their values, and categories."""
