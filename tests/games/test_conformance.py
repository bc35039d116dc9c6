"""What every game owes the algorithms, checked along seeded random games: built-in, written out or described."""

import math
import os
from pathlib import Path

import orjson
import pytest

from engine.errors import Invalid
from engine.games.catalog import CATALOG
from engine.games.features import cells_of
from engine.games.game import random_move
from engine.rng import Random
from service.catalogue import list_examples
from tests.games.positions import describe, engine_game, game, legal_names, playout_payoffs
from tests.support import result

PLAYTHROUGHS = Path(__file__).parent / "playthroughs"
LONGEST_WALK = 250

# Smaller than the defaults, to reach more endings; and a start for a game that has no opening.
SETTINGS = {
    "mnk": {"options": {"rows": 6, "columns": 7, "k": 5}},
    "go": {"options": {"size": 5, "komi": 0.5}},
    "tricks": {"options": {"trump": "S"}, "position": {"hands": [["AS", "2H", "9H", "KD"], ["3S", "QH", "4D", "5C"]]}},
}
TREE = {"safe": [[0.5, 0], [0.25, -1]], "bold": {"chance": [[0.25, [1, [-1, 0]]], [0.75, [[0.5, 1], -0.5]]]}}
EXAMPLES = {example["name"]: example["request"]["problem"] for example in list_examples()["examples"]}
OPENINGS = {
    **{name: game(name, **SETTINGS.get(name, {})) for name in CATALOG},
    "tree": {"type": "game", "tree": TREE},
    **{
        name: {"type": "game", "rules": problem["rules"]}
        for name, problem in EXAMPLES.items()
        if problem["type"] == "game" and "rules" in problem
    },
}

pytestmark = pytest.mark.parametrize("name", OPENINGS)


def opening(name):
    return OPENINGS[name]


def needs_history(name):
    return "visible" in opening(name).get("rules", {})


def walk(name, games=3):
    """Yield the game at each unfinished position of some random games, with the names of the moves so far."""
    for seed in range(games):
        state, rng, names = engine_game(opening(name)), Random(seed), []
        while not state.game.is_over() and len(names) < LONGEST_WALK:
            yield state, names
            move = random_move(state.game, rng)
            names.append(state.notation.name(move))
            state.game.advance(move)


def fingerprint(state):
    return (
        state.game.key(),
        state.game.player(),
        state.notation.position(),
        state.game.legal_moves(),
        state.evaluation.evaluate(),
    )


def test_undo_and_playouts_restore_the_position(name):
    rng = Random(1)
    for state, _ in walk(name):
        before, played = fingerprint(state), 0
        while played < 6 and not state.game.is_over():
            state.game.play(random_move(state.game, rng))
            played += 1
        for _ in range(played):
            state.game.undo()
        assert fingerprint(state) == before
        for heavy in False, True:
            payoffs = playout_payoffs(state, rng, heavy=heavy)
            assert len(payoffs) == state.game.players and max(map(abs, payoffs)) <= state.game.largest_payoff
            assert sum(payoffs) == 0 or not state.game.zero_sum
        assert fingerprint(state) == before == fingerprint(state.copy())


def test_moves_are_distinct_and_their_names_read_back(name):
    for state, _ in walk(name, games=1):
        moves, names = state.game.legal_moves(), legal_names(state)
        assert 1 <= len(moves) == len(set(moves)) == len(set(names)) <= state.game.max_moves
        for move, spelt in list(zip(moves, names, strict=True))[:: 1 + len(moves) // 8]:
            assert (
                state.notation.parse(spelt)
                == state.notation.parse(spelt.upper())
                == state.notation.parse(spelt.lower())
                == move
            )
        if state.game.is_chance():
            assert state.game.has_chance and sum(map(state.game.probability, moves)) == pytest.approx(1)


def test_different_positions_have_different_keys(name):
    if name == "tricks":
        pytest.skip("Its positions share a key when their cards rank alike: see test_tricks.py.")
    seen = {}
    for state, _ in walk(name):
        position = orjson.dumps(state.notation.position())
        assert seen.setdefault(state.game.key(), position) == position


def test_a_written_position_is_the_same_position(name):
    if needs_history(name):
        pytest.skip("It takes no position.")
    for state, names in walk(name, games=2):
        if name == "tricks" and len(names) % 2:
            continue  # The trick on the table is history, which a position does not hold.
        fresh = engine_game(opening(name) | {"position": state.notation.position()})
        assert (fresh.notation.position(), fresh.game.player()) == (state.notation.position(), state.game.player())
        assert set(legal_names(fresh)) >= set(legal_names(state))  # History may forbid more: a ko.
        if name != "tricks":  # So are the tricks already won.
            assert fresh.evaluation.evaluate() == pytest.approx(state.evaluation.evaluate())


def test_a_finished_game_pays_what_its_playout_does(name):
    state, rng = engine_game(opening(name)), Random(5)
    while not state.game.is_over():
        state.game.advance(random_move(state.game, rng))
    assert state.game.legal_moves() == []
    assert (
        playout_payoffs(state, rng, heavy=False) == playout_payoffs(state, rng, heavy=True) == state.notation.payoffs()
    )


def test_each_feature_counts_in_the_evaluation(name):
    idle = set(features := engine_game(opening(name)).spec.weights)
    for state, _ in walk(name, games=6 if features else 1):
        assert math.isfinite(state.evaluation.evaluate())
        plain = state.evaluated_by({}, None).evaluation.evaluate()
        for feature in list(idle):
            if state.evaluated_by({feature: features[feature] + 100}, None).evaluation.evaluate() != plain:
                idle.remove(feature)
    assert not idle or CATALOG[name].fixed_options  # A special case may have no use for some.


def test_what_a_network_reads_fits_its_shape(name):
    if engine_game(opening(name)).spec.features is None:
        pytest.skip("A network cannot read it.")
    for state, _ in walk(name, games=1):
        assert len(cells_of(state.features)) == state.features.cell_count
        if state.features.slot_count and not state.game.is_chance():
            assert all(0 <= state.features.slot(move) < state.features.slot_count for move in state.game.legal_moves())
    for cells, slots in state.features.symmetries():
        assert (sorted(cells), sorted(slots)) == (
            list(range(state.features.cell_count)),
            list(range(state.features.slot_count)),
        )


def test_a_mirrored_game_has_mirrored_cells(name):
    if engine_game(opening(name)).spec.features is None:
        pytest.skip("A network cannot read it.")
    for cells, slots in engine_game(opening(name)).features.symmetries():
        state, mirror, rng = engine_game(opening(name)), engine_game(opening(name)), Random(2)
        if any(cells_of(mirror.features)[cells[cell]] != value for cell, value in enumerate(cells_of(state.features))):
            continue  # The opening itself lacks this symmetry.
        while not state.game.is_over():
            assert [cells_of(mirror.features)[image] for image in cells] == cells_of(state.features)
            move = random_move(state.game, rng)
            mirror.game.advance(
                {mirror.features.slot(own): own for own in mirror.game.legal_moves()}[slots[state.features.slot(move)]]
            )
            state.game.advance(move)


@pytest.mark.parametrize("algorithm", ["auto", "mcts"])
def test_any_budget_gives_a_line_that_can_be_played(name, algorithm):
    algorithm = "ismcts" if algorithm == "mcts" and needs_history(name) else algorithm
    for state, names in walk(name, games=1):
        if len(names) % 25 == 1 and not state.game.is_chance():
            for nodes in 1, 300:
                found = result(opening(name) | {"moves": names}, algorithm, nodes=nodes)
                assert found["move"] == found["pv"][0] in legal_names(state)
                assert abs(found["value"]) <= state.game.largest_payoff
                describe(opening(name) | {"moves": names + found["pv"]})


def test_nonsense_is_refused(name):
    junk = [True, 2**63, 1e308, "", "\x00", "9" * 5000, "٣", "a0", "1-", "/", "ß", [[]], {}, {"rows": [[]]}]
    start = opening(name) | {"position": describe(opening(name))["position"]}
    damaged = [start | {"position": value} for value in junk] + [start | {"moves": [value]} for value in junk]
    if isinstance(position := start["position"], dict):
        damaged += [start | {"position": position | {field: value}} for field in position for value in junk[:-2]]
    if "rules" in start:
        damaged.remove(start | {"position": {}})  # What a described position leaves out is as in the opening.
    for problem in damaged:
        with pytest.raises(Invalid) as caught:
            describe(problem)
        assert caught.value.findings[0][0][1] in ("position", "moves") and len(str(caught.value)) < 500


def test_the_recorded_playthrough_still_holds(name):
    """A change to the rules or the notation shows as a diff. RECORD_PLAYTHROUGHS=1 writes the files afresh."""
    if "rules" in opening(name):
        pytest.skip("A change to described rules is a diff already.")
    state, lines = engine_game(opening(name)), []
    for ply in range(40):
        if state.game.is_over():
            lines.append(f"payoffs {[payoff + 0.0 for payoff in state.notation.payoffs()]}")
            break
        names = sorted(legal_names(state))
        chosen = names[(7 * ply * ply + 3) % len(names)]
        lines.append(f"{orjson.dumps(state.notation.position()).decode()} has {len(names)} moves; {chosen}")
        state.game.advance(state.notation.parse(chosen))
    file = PLAYTHROUGHS / f"{name}.txt"
    if os.environ.get("RECORD_PLAYTHROUGHS"):
        file.write_text("\n".join(lines) + "\n")
    assert lines == file.read_text().splitlines()
