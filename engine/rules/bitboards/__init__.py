"""Turns the `when` of every move into a few operations on bitboards, as an engine's author would by hand."""
