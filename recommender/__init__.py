"""Members, their feedback, the style space and their candidates."""
