"""Undo, the clipboard, and the panels for cover and for the encounter."""
