"""Changing a model that exists: which terms may move, how far, and putting the new numbers back."""
