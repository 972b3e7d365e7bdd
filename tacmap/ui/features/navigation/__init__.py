"""The camera, preferences, command search and the keyboard pointer."""
