"""Draws what seldom changes, in tiles: the ground, its textures, floors and cover."""
