"""Products, variants, stock and photos; attributes, values and accepted tags."""
