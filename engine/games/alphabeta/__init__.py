"""Depth-first game search: minimax, alpha-beta and what builds on them."""
