"""Text ⇄ Model."""
