"""Other tools' files ⇄ Model, and models as SQL and Python."""
