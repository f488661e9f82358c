"""What the photos show, as numbers. `encoder`, `detector` and `namer` need the `vision` extra."""
