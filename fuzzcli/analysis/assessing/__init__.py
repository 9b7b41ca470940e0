"""What `eval` and `report` add to an evaluation: one pass over a file, subgroups and requirements."""
