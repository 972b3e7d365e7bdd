"""The encounter format: JSON to an encounter and back, and migrations between its versions."""
