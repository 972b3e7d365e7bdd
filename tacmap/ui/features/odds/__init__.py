"""The fire map, the danger map and Compare options."""
