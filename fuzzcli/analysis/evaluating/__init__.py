"""A model's answers beside the truth, as figures with intervals."""
