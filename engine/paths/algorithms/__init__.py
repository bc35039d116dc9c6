"""Searches that know only the Space interface."""
