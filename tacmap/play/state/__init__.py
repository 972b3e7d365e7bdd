"""An encounter as an immutable value, with its log and its undo history."""
