"""The selected figures: their panel, their keys and their menu."""
