"""The actions of melee."""
