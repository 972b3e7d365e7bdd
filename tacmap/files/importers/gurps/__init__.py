"""GURPS characters and weapons. These load the GURPS rules, so they are imported only when a file needs them."""
