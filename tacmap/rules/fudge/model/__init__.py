"""What a save holds of this system: sheets, weapons, options and lasting effects."""
