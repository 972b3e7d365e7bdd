"""Weapons and figures from typed or pasted text, and from spreadsheets."""
