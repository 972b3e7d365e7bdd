"""The manual, the list of keys and the search for a command."""
