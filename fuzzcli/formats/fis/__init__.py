"""MATLAB's `.fis` files, as MATLAB, Octave and fuzzylite write them."""
