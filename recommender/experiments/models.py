"""What is stored of experiments."""
