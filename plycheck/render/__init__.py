"""A worksheet as words or a picture."""
