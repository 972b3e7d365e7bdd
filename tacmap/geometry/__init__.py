"""Hexes, heights, sight lines and paths. Lengths are yards, x runs east and y south. Knows no game."""
