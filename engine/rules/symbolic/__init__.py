"""Analyses of checked trees that learn something of every input at once."""
