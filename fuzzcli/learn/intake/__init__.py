"""From a table to a Dataset: which rows and columns to learn from, and the traps among them."""
