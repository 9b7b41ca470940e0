"""The figures, each a function from what is known to a Chart."""
