"""The one way that tables are read and written, whatever their kind."""
