"""Night in the GM's window: the Light tool, the darkened map, spotting and looking through a figure's eyes."""
