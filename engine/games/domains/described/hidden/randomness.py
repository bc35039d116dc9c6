"""`random(n)` and `shuffle(a)`, which only a `guess` may call. They are built from the language's own nodes."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from engine.rules import tree
from engine.rules.checker.scope import Scope
from engine.rules.checker.views import checked, number, operation, read, temporary
from engine.rules.tree import Kind, Role

# L'Ecuyer (1988), "Efficient and Portable Combined Random Number Generators". No product leaves 64 bits.
GENERATORS = (40_014, 2_147_483_563), (40_692, 2_147_483_399)
SEED_LIMIT = 2_147_483_398  # A seed is from 1 to this.
LARGEST_RANGE = 1 << 24  # Beyond it, the bias of taking a remainder would show.


class RandomWords:
    def __init__(self, at: tree.Location) -> None:
        self.seed = tree.Variable("seed", Kind.INTEGER, Role.STATE, (len(GENERATORS),))
        limit = tree.Variable("limit", Kind.INTEGER, Role.LOCAL)
        first, second = cells = [tree.Read(at, Kind.INTEGER, self.seed, (number(at, index),)) for index in (0, 1)]
        steps = [
            tree.Assign(at, cell, operation(operation(cell, "*", number(at, factor)), "%", number(at, modulus)))
            for cell, (factor, modulus) in zip(cells, GENERATORS, strict=True)
        ]
        combined = operation(operation(first, "-", second), "%", number(at, GENERATORS[0][1] - 1))
        body = *steps, tree.Return(at, operation(combined, "%", read(at, limit)))
        self._below = tree.Function(at, "random", (limit,), body, Kind.INTEGER, writes_state=True, depth=3)

    @contextmanager
    def declared_in(self, scope: Scope) -> Iterator[None]:
        scope.symbols.externals["random"], scope.symbols.macros["shuffle"] = self._random, self._shuffle
        yield
        del scope.symbols.externals["random"], scope.symbols.macros["shuffle"]

    def _random(self, checker: Any, node: ast.Call) -> tree.Expression:
        limit = checker.integer(*checker.arguments(node, "n"), "The n of random(n)")
        at = checker.source.at(node)
        detail = f"random(n) takes n from 1 to {LARGEST_RANGE:,}, and here n - 1 is {{}}."
        highest = checked(operation(limit, "-", number(at, 1)), number(at, LARGEST_RANGE), detail)
        return tree.Call(at, Kind.INTEGER, self._below, (operation(highest, "+", number(at, 1)),))

    def _shuffle(self, checker: Any, node: ast.Call) -> list[tree.Statement]:
        """Fisher and Yates."""
        at = checker.source.at(node)
        view = checker.pinned(checker.array(*checker.arguments(node, "array"), "an array"))
        if view.rank != 1:
            raise at.error("shuffle takes a one-dimensional array, or a row or a slice of one.")
        checker.check_writable(view)
        last, other, held = (read(at, temporary(kind)) for kind in (Kind.INTEGER, Kind.INTEGER, view.variable.kind))
        here, there = (view.item(index, in_bounds=True).cell() for index in (last, other))
        drawn = tree.Call(at, Kind.INTEGER, self._below, (operation(last, "+", number(at, 1)),))
        swap = (other, drawn), (held, here), (here, there), (there, held)
        loop = tree.Range(at, last.variable, number(at, 1), view.length, number(at, 1))
        return [tree.For(at, (loop,), tuple(tree.Assign(at, target, value) for target, value in swap))]
