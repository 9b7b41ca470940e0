"""One reader per kind of table file; `tables.reader` chooses among them."""
