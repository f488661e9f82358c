"""What is stored of looks."""
