"""Checks names, kinds, shapes and limits, turning Python's syntax tree into ours. Each layer extends the one before."""
