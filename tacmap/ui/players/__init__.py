"""The players' window. Its painters are handed a player frame and the pictures, and nothing else."""
