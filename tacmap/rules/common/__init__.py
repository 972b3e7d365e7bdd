"""Rules and geometry that all three systems share."""
