"""Actions that are a plain roll or contest."""
