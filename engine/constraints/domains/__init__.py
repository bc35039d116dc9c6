"""The problem types, each turned into a `ConstraintModel`."""
