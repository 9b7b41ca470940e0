"""One module per command: load, call, render. Only this package prints."""
