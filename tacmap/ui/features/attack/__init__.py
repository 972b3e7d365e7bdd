"""The panel for the action in hand."""
