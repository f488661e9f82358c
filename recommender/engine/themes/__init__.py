"""From comments to sentences, vectors, themes and trends."""
