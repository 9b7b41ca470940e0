"""Fuzzy IF-THEN models that people can read, edit and defend."""
