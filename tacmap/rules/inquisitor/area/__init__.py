"""Blasts, and where they scatter to."""
