"""A Model as straight-line arithmetic on one row, which the SQL and the Python writers both print."""
