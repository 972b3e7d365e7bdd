"""Weapons and innate attacks, from the modes that a file lists to a sheet's entries."""
