"""Runs checked trees on values that are not numbers, to learn something of every input at once."""
