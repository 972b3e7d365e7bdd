"""Encounter JSON, `.tacmap` saves and importers."""
