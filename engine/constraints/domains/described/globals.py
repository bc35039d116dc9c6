"""The global constraints of scheduling and routing, as functions of the rules language.

A call becomes an `Apply` whose arguments are numbers and lists. A list is a `Reduce` or an `Apply` of `LIST`.
"""

import ast
import functools
from typing import Any

from engine.rules import tree
from engine.rules.checker.scope import Scope

LIST = "list"
SIGNATURES = {
    "no_overlap": ("starts", "durations"),
    "cumulative": ("starts", "durations", "uses", "capacity"),
    "circuit": ("successors",),
}


def declare_globals(scope: Scope) -> None:
    scope.symbols.externals |= {name: functools.partial(_check_call, name) for name in SIGNATURES}


def _check_call(name: str, checker: Any, node: ast.Call) -> tree.Expression:
    arguments = [
        checker.integer(argument, "The capacity") if role == "capacity" else _check_list(checker, argument, role)
        for role, argument in zip(SIGNATURES[name], checker.arguments(node, *SIGNATURES[name]), strict=True)
    ]
    return tree.Apply(checker.source.at(node), tree.Kind.INTEGER, name, tuple(arguments))


def _check_list(checker: Any, node: ast.expr, role: str) -> tree.Expression:
    at = checker.source.at(node)
    if isinstance(node, ast.List | ast.Tuple):
        items = tuple(checker.integer(item, f"Each of the {role}") for item in node.elts)
        return tree.Apply(at, tree.Kind.INTEGER, LIST, items)
    clauses, element = checker.numbers(node)
    if element.kind is tree.Kind.REAL:
        raise at.error(f"The {role} must be integers. Use a smaller unit.")
    return tree.Reduce(at, tree.Kind.INTEGER, LIST, tuple(clauses), element)
