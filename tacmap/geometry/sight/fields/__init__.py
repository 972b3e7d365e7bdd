"""Fields of view: which of the fog's cells an eye sees, or a light falls on."""
