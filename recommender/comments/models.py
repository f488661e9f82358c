"""What is stored of comments."""
