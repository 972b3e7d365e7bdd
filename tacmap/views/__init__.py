"""Encounters as plain drawable frames: one for the GM, one for the players."""
