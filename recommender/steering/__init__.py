"""Lets a member's request note steer her candidates."""
