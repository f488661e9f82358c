"""What members say: themes, rising requests, and notes that steer their candidates."""
