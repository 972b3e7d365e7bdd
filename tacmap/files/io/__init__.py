"""Reading and writing bytes on disk safely."""
