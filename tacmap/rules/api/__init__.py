"""What the layers above know of a rule system: its protocol, and the values that pass through it."""
