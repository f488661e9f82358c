"""Products that seem to be listed twice."""
