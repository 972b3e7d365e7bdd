"""Draws frames, and the widget that pans and zooms them."""
