"""What the photos show, as numbers. Only `encoder` and `detector` need the `vision` extra."""
