"""The linear parts of a caller's objective: recognising them, and keeping to their equalities."""
