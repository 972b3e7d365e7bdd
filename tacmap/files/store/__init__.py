"""What TacMap keeps on disk: saves, autosaves, the library and the settings."""
