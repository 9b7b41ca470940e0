"""One package for each `--method`. Its `__init__` has the METHOD, and `fitting` is the place to start."""
