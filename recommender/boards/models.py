"""What is stored of boards."""
