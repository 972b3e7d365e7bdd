"""What the players can see, what they remember, and what they may read."""
