"""The products recommended to each member."""
