"""The symbol table: what the names of one problem stand for."""

import ast
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.rules import semantics, tree
from engine.rules.syntax import SourceMap

# A block is checked again when a local turns out to be a float, and a function for each mixture of kinds and arrays.
MOST_NODES_CHECKED = 150_000
MOST_GROUP_CELLS = 1 << 17  # Each use of `group` has a queue as long as its board, on the machine's stack.
MOST_LOCAL_CELLS = 1 << 16  # Local arrays are on the stack too.


@dataclass
class SymbolTable:
    """Variables and functions are looked up apart, so state may be called `count` or `round`.

    A problem type may add words of its own, which give way to any that the rules define: variables in `implicit`,
    functions in `externals`, and calls that stand as statements in `macros`. The last two are given the checker.
    """

    has_all_different: bool
    arithmetic: semantics.NumberSystem  # For folding constants.
    variables: dict[str, tree.Variable] = field(default_factory=dict)
    implicit: dict[str, tree.Variable] = field(default_factory=dict)
    externals: dict[str, Callable[[Any, ast.Call], tree.Expression]] = field(default_factory=dict)
    macros: dict[str, Callable[[Any, ast.Call], Sequence[tree.Statement]]] = field(default_factory=dict)
    definitions: dict[str, tuple[ast.FunctionDef, SourceMap]] = field(default_factory=dict)
    functions: dict[tuple[str, Hashable], tree.Function] = field(default_factory=dict)
    # The names that each loop of a generator binds, with their variables. A name for a row has none.
    loop_names: dict[tree.Clause, list[tuple[str, tree.Variable | None]]] = field(default_factory=dict)
    being_checked: list[str] = field(default_factory=list)
    copies_of_state: set[tree.Variable] = field(default_factory=set)  # Local arrays that Python would have aliased.
    nodes_left: int = MOST_NODES_CHECKED
    group_cells_left: int = MOST_GROUP_CELLS
    local_cells_left: int = MOST_LOCAL_CELLS
