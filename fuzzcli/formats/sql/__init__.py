"""A Model as one SELECT."""
