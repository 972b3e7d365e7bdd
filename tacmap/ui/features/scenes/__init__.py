"""The scenes of a file: their list, preparing one, taking the party to one, and ending a fight."""
