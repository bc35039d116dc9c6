"""The problem types, each turned into a Model."""
