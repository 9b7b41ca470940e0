"""All that `fuzz train` adds to learning: an estimate on unseen rows, and doubts about the result."""
