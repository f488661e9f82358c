"""What the photos show, as numbers. Only `encoder` needs the `vision` extra."""
