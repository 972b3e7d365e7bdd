"""Getting the players' window through a call: where it stands, keeping it drawn, and a check."""
