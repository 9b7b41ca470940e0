"""The standard learners that `fuzz compare` sets beside the rules."""
