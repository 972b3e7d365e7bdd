"""The parts of the GM's window round the map."""
