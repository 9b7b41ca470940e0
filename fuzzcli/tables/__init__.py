"""Files ⇄ columns; the only place that knows file dialects."""
