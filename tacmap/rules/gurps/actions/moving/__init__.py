"""Moving, and changing posture."""
