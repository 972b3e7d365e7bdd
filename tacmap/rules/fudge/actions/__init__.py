"""One module for each action that a figure or the GM can take."""
