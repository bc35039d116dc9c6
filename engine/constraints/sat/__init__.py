"""Handing a model to OR-Tools' CP-SAT. Only `translation` and `cp_sat` import it."""
