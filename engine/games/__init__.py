"""Choosing a move against an opponent."""
