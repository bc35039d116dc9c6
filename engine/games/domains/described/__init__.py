"""A game that a caller describes in the rules language."""
