"""The arguments and options of the commands. One that several commands have is defined once."""
