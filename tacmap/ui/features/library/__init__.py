"""The GM's own figures, weapons and cover presets."""
