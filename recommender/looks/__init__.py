"""Pieces that go together: outfits, complements and ready-made looks."""
