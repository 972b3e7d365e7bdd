"""What every kind of attack shares: targets, sight, defence, hit locations and movement."""
