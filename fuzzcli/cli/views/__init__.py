"""What the commands show in a terminal. Most import rich, so a command imports its view only to draw."""
