"""Which pieces go together: a Siamese network, and the lists and looks that come from it."""
