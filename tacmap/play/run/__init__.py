"""Carries out actions and turns, for the window and for `tacmap run`."""
