"""Reads other programs' files."""
