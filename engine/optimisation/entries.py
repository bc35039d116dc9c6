"""The registry entries of this family."""

from engine.algorithm import Algorithm

ALGORITHMS: tuple[Algorithm, ...] = ()
