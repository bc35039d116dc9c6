"""A puzzle that a caller describes in the rules language."""
