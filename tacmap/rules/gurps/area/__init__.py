"""Attacks that fill an area: scatter, cones, blasts, grenades and fire."""
