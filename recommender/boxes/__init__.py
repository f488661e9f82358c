"""Boxes, from a draft to her feedback."""
