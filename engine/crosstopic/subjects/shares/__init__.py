"""How much of each topic each corpus has."""
