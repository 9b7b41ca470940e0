"""What `fuzz check` looks for, one family of faults to a module."""
