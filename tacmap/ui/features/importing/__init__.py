"""Maps, characters and weapons that are dropped, pasted or picked."""
