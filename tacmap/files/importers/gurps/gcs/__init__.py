"""Characters and equipment lists of GURPS Character Sheet."""
