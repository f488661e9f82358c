"""Splitting members between strategies, and what the difference will be worth in a year."""
