"""The API that the tagging pages run on, and that other programs may use too."""
