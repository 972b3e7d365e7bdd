"""The pictures that the program draws for itself: figures, textures and foliage."""
