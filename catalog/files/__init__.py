"""The catalogue's kinds of file."""
