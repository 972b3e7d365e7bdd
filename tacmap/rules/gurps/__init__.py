"""GURPS 4e ranged combat."""
