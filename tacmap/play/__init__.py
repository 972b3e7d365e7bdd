"""The encounter: turn order, log, history, and the running of actions."""
