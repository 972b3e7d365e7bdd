"""Shots and throws, from their modifiers to their hits."""
