"""The turn order, Set-up mode and the log."""
