"""What is still to be asked, and of whom."""
