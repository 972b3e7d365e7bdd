"""Close combat: charges, blows and counter-attacks."""
