"""Stylespace: the site that joins the catalogue, tagging and the recommender."""
