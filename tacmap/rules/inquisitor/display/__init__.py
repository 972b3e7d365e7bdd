"""What the panels and the map show. Nothing that resolves an action imports it."""
