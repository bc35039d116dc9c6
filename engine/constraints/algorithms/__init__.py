"""The algorithms, each written against `ConstraintModel`."""
