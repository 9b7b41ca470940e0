"""The files that commands write, and the checks that keep them from destroying any."""
