"""All that `fuzz eval` adds to an evaluation: one pass over a file, subgroups and requirements."""
