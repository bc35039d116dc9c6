"""Names a game by what decides its play, so that a model still serves it after a harmless edit."""

import ast
import hashlib
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from engine.rules import syntax
from engine.rules.checker.actions import Action
from engine.rules.checker.scope import Scope
from engine.rules.checker.state import State

# These differ between versions of Python, or say nothing of the meaning.
IGNORED_FIELDS = {"ctx", "kind", "type_comment", "type_params"}
# Of the fields that do not count, those that format 1 knew, and those that came later.
FORMERLY_COUNTED = ("evaluate", "max_plies", "symmetries")
LATER_FIELDS = ("description", "player_names", "view", "invariant", "playout_weight", "notation")


def former_hashes(document: Mapping[str, Any]) -> set[str]:
    """Older models name a game by a hash of its whole text. Return those that it had before harmless additions."""

    def without(fields: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in names}

    plain = without(document, LATER_FIELDS) | {"actions": [without(each, LATER_FIELDS) for each in document["actions"]]}
    counts = range(len(FORMERLY_COUNTED) + 1)
    texts = [without(plain, names) for count in counts for names in itertools.combinations(FORMERLY_COUNTED, count)]
    return {hashlib.sha256(repr(sorted(text.items())).encode()).hexdigest()[:32] for text in texts}


class Fingerprint:
    """A digest of the state, actions, endings and visibility, with the functions and constants that they use.

    It is taken of the parsed text, which has no comments or layout. The checked tree would not do: stored models must
    outlive changes to the compiler.
    """

    def __init__(self, fields: Mapping[str, Any], scope: Scope, state: State, actions: Sequence[Action]) -> None:
        self._symbols = scope.symbols
        self._used: dict[str, object] = {}
        parts = [
            [fields[name] for name in ("players", "no_moves")],
            float(fields["max_payoff"]),
            [(name, variable.shape) for name, (variable, _) in state.variables.items()],
            state.opening.tolist(),
            [self._action(action, fields[str(action.place[0])][action.place[1]]) for action in actions],
            [self._ending(ending) for ending in fields["end"]],
            self._ending(fields.get("stalemate", {})),
        ]
        if visible := fields["visible"]:
            parts.append([(self._expression(cells), self._expression(when)) for cells, when in sorted(visible.items())])
        self.digest = hashlib.sha256(repr([parts, sorted(self._used.items())]).encode()).hexdigest()[:32]

    def _action(self, action: Action, fields: Mapping[str, Any]) -> object:
        conditions = [fields["when"], *(each["when"] for each in fields.get("requires", ()))]
        return [
            [(each.variable.name, list(each.values)) for each in action.parameters],
            list(map(self._expression, conditions)),
            self._form(syntax.parse_block(syntax.text_of(fields["do"], ()), ())[0]),
            [(name, self._expression(fields[name])) for name in ("after", "weight", "seen_by") if name in fields],
        ]

    def _ending(self, fields: Mapping[str, Any]) -> object:
        named = [(name, self._expression(fields[name])) for name in ("when", "winner") if name in fields]
        return named, list(map(self._expression, fields.get("payoffs", ())))

    def _expression(self, written: object) -> object:
        return self._form(syntax.parse_expression(syntax.text_of(written, ()), ())[0])

    def _form(self, root: object) -> list[object]:
        """List a syntax tree in preorder. A long sum is too deep for recursion."""
        form: list[object] = []
        pending = [root]
        while pending:
            part = pending.pop()
            if isinstance(part, ast.AST):
                form.append(type(part).__name__)
                pending += [value for name, value in sorted(ast.iter_fields(part)) if name not in IGNORED_FIELDS]
                if isinstance(part, ast.Name):
                    self._note(part.id)
            elif isinstance(part, list):
                form.append([len(part)])
                pending += part
            else:
                form.append(part)
        return form

    def _note(self, name: str) -> None:
        if name in self._used:
            return
        self._used[name] = None
        variable, definition = self._symbols.variables.get(name), self._symbols.definitions.get(name)
        tables = [variable, *variable.lengths] if variable else []
        self._used[name] = (
            [each.values.tolist() for each in tables if each and each.values is not None],
            definition and self._form(definition[0]),
        )
