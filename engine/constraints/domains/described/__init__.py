"""Variables and constraints that a caller writes in the rules language."""
