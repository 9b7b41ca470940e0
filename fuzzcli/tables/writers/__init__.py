"""Writing a table's own rows with columns added to them."""
