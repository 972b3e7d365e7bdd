"""Fudge ranged combat."""
