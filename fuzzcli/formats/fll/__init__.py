"""The fuzzylite language."""
