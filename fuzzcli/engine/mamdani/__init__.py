"""From the terms that rules conclude to one number."""
