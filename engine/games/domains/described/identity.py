"""Names a game by what decides its play, so that a model still serves it after a harmless edit."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from engine.rules.checker.actions import Action
from engine.rules.checker.fingerprint import SourceDigest
from engine.rules.checker.scope import Scope
from engine.rules.checker.state import State

# Of the fields that do not count, those that format 1 knew, and those that came later.
FORMERLY_COUNTED = ("evaluate", "max_plies", "symmetries")
LATER_FIELDS = ("description", "player_names", "view", "invariant", "playout_weight", "notation")


def former_hashes(document: Mapping[str, Any]) -> set[str]:
    """Older models name a game by a hash of its whole text. Return those that it had before harmless additions."""

    def without(fields: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in names}

    plain = without(document, LATER_FIELDS)
    plain |= {
        name: [without(each, LATER_FIELDS) for each in plain[name]]
        for name in ("actions", "chance", "end")
        if plain.get(name)
    }
    counts = range(len(FORMERLY_COUNTED) + 1)
    texts = [without(plain, names) for count in counts for names in itertools.combinations(FORMERLY_COUNTED, count)]
    return {hashlib.sha256(repr(sorted(text.items())).encode()).hexdigest()[:32] for text in texts}


class Fingerprint:
    """A digest of the state, actions, endings and visibility, with the functions and constants that they use."""

    def __init__(self, fields: Mapping[str, Any], scope: Scope, state: State, actions: Sequence[Action]) -> None:
        self._source = SourceDigest(scope)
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
            parts.append(
                [
                    (self._source.expression(cells), self._source.expression(when))
                    for cells, when in sorted(visible.items())
                ]
            )
        self.digest = self._source.of(parts)

    def _action(self, action: Action, fields: Mapping[str, Any]) -> object:
        conditions = [fields["when"], *(each["when"] for each in fields.get("requires", ()))]
        return [
            [(each.variable.name, list(each.values)) for each in action.parameters],
            list(map(self._source.expression, conditions)),
            self._source.block(fields["do"]),
            [
                (name, self._source.expression(fields[name]))
                for name in ("after", "weight", "seen_by")
                if name in fields
            ],
        ]

    def _ending(self, fields: Mapping[str, Any]) -> object:
        named = [(name, self._source.expression(fields[name])) for name in ("when", "winner") if name in fields]
        return named, list(map(self._source.expression, fields.get("payoffs", ())))
