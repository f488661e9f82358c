"""The recommender's API."""
