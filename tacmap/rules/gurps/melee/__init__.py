"""Melee attacks: getting into reach, modifiers, defence, resolution and odds."""
