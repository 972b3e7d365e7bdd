"""What hides what: exact lines, exposure by body part, fields of view and viewsheds."""
