"""Symbolic regression: a formula that fits some data."""
