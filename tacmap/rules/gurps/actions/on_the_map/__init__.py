"""Actions on what is on the map: doors, fires and live grenades."""
