"""What runs the rules of any system: dice, modifiers, and the questions that an action asks."""
