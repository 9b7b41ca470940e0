"""The learners, each a function from a prepared table to a Model."""
