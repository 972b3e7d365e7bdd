"""Dressing the map: ground textures, labels, pen lines, notes, the grid and portraits."""
