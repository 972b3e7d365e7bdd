"""Floors and roofs: the Building tool's bar, the floor switcher and their commands."""
