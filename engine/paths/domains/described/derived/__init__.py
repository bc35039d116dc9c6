"""Estimates that are derived from a puzzle's rules."""
