"""A Model as one Python module."""
