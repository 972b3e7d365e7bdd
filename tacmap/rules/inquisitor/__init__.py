"""Inquisitor ranged combat."""
