"""The machine's guesses at unanswered questions, from text and photos."""
