"""Objectives that callers describe in the rules language."""
