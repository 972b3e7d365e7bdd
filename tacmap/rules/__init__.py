"""The rule-system protocol and what all systems share: dice, questions, plans and overlay shapes."""
