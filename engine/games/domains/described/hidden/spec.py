"""Turns the specification of a described game into that of one with hidden information."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.errors import Invalid, within
from engine.games.domains.described.hidden.guess import Guesser
from engine.games.domains.described.hidden.information import DescribedInformationSet
from engine.games.domains.described.hidden.notation import HiddenNotation
from engine.games.domains.described.hidden.observations import UNSEEN, GivenPosition, cell_name
from engine.games.domains.described.hidden.observer import Observer
from engine.games.domains.described.hidden.program import HiddenCode, compile_visibility
from engine.games.domains.described.hidden.visibility import Visibility, hides_something
from engine.games.domains.described.rules import GameRules
from engine.games.spec import GameSpec


def with_hidden_information(spec: GameSpec, rules: GameRules, fields: Mapping[str, Any]) -> GameSpec:
    """Return `spec` as it is if the rules hide nothing."""
    if not hides_something(fields):
        if "guess" in fields:
            raise Invalid("A guess fills in what is hidden, and these rules hide nothing. Add visible.", "guess")
        return spec
    visibility = Visibility(rules, fields)
    seed_offset = None if visibility.guess is None else visibility.seed_offset
    code = HiddenCode(compile_visibility(visibility), seed_offset, lambda: spec.start(None))
    return dataclasses.replace(
        spec,
        start=functools.partial(_start, spec, rules, code),
        notation=functools.partial(HiddenNotation, code=code),
        information_set=functools.partial(DescribedInformationSet, code=code),
        strongest="ismcts",
        nbytes=spec.nbytes + code.compiled.nbytes,
    )


def _start(spec: GameSpec, rules: GameRules, code: HiddenCode, position: Any) -> Any:
    if position is None:
        return spec.start(None)
    if code.seed_offset is None:
        raise Invalid(
            "A position does not say what each player has seen. Send all the moves from the opening, "
            "or give the rules a guess."
        )
    state = position.get("state") if isinstance(position, dict) else None
    if not isinstance(state, dict) or (zeroed := _with_nulls_as(0, state)) == state:
        game: Any = spec.start(position)
        game.knowledge = GivenPosition(had_nulls=False)
        return game

    # The caller has sent one player's view. One guess makes a position of it, which tells the legal moves.
    viewer = position.get("player") or 0
    with within("state"):
        cells = rules.state.read(zeroed)
        view = np.where(cells == rules.state.read(_with_nulls_as(1, state)), cells, np.int64(UNSEEN))
    if viewer not in range(rules.players):
        raise Invalid(f"The player to move is from 0 to {rules.players - 1}.", "player")
    guessed = Guesser(Observer(code.opening(), code.compiled), code.seed_offset).completed(view, int(viewer))
    cells = np.where(view == UNSEEN, np.frombuffer(guessed, np.int32), cells)
    game = spec.start(position | {"state": rules.state.describe(cells.tobytes())})
    game.knowledge = GivenPosition(had_nulls=True)
    if (wrong := np.flatnonzero(Observer(game, code.compiled).view_of(int(viewer)) != view)).size:
        name = cell_name(rules.state, int(wrong[0]))
        cause = "is null, and once guessed it is seen" if view[wrong[0]] == UNSEEN else "is given, but is not seen"
        raise Invalid(f"Null must stand for just the cells that player {viewer} cannot see: {name} {cause}.", "state")
    return game


def _with_nulls_as(number: int, value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_nulls_as(number, item) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls_as(number, item) for item in value]
    return number if value is None else value
