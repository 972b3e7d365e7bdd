"""Weapons with rules of their own: guided missiles, nets, bolas, lariats and harpoons."""
