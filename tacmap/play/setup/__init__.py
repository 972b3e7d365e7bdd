"""Edits that prepare a fight: placing figures, changing sheets and scaling the map."""
