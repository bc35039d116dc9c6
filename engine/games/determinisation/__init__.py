"""Searches that take each world as if everybody could see it."""
