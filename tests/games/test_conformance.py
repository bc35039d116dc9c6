"""What every game in the catalog owes the algorithms, checked along seeded random games."""

import math
import os
from pathlib import Path

import orjson
import pytest

from engine.errors import Invalid
from engine.games.catalog import CATALOG
from engine.rng import Random
from tests.games.positions import describe, engine_game, game, legal_names
from tests.support import result

PLAYTHROUGHS = Path(__file__).parent / "playthroughs"
LONGEST_WALK = 250

# Smaller than the defaults, to reach more endings; and a start for a game that has no opening.
SETTINGS = {
    "mnk": {"options": {"rows": 6, "columns": 7, "k": 5}},
    "go": {"options": {"size": 5, "komi": 0.5}},
    "tricks": {"options": {"trump": "S"}, "position": {"hands": [["AS", "2H", "9H", "KD"], ["3S", "QH", "4D", "5C"]]}},
}

pytestmark = pytest.mark.parametrize("name", CATALOG)


def opening(name):
    return game(name, **SETTINGS.get(name, {}))


def walk(name, games=3):
    """Yield the game at each unfinished position of some random games, with the names of the moves so far."""
    for seed in range(games):
        state, rng, names = engine_game(opening(name)), Random(seed), []
        while not state.is_over() and len(names) < LONGEST_WALK:
            yield state, names
            move = state.sample_move(rng)
            names.append(state.name(move))
            state.advance(move)


def fingerprint(state):
    return state.position_key(), state.to_move(), state.position(), state.legal_moves(), state.evaluation()


def test_undo_and_playouts_restore_the_position(name):
    rng = Random(1)
    for state, _ in walk(name):
        before, played = fingerprint(state), 0
        while played < 6 and not state.is_over():
            state.push(state.sample_move(rng))
            played += 1
        for _ in range(played):
            state.pop()
        assert fingerprint(state) == before
        for heavy in False, True:
            payoffs = state.sample_playout(rng, heavy)
            assert len(payoffs) == state.players and max(map(abs, payoffs)) <= state.largest_payoff
            assert sum(payoffs) == 0 or not state.zero_sum
        assert fingerprint(state) == before == fingerprint(state.copy())


def test_moves_are_distinct_and_their_names_read_back(name):
    for state, _ in walk(name, games=1):
        moves, names = state.legal_moves(), legal_names(state)
        assert 1 <= len(moves) == len(set(moves)) == len(set(names)) <= state.max_moves
        for move, spelt in list(zip(moves, names, strict=True))[:: 1 + len(moves) // 8]:
            assert state.parse(spelt) == state.parse(spelt.upper()) == state.parse(spelt.lower()) == move
        if state.is_chance():
            assert state.has_chance and sum(map(state.probability_of, moves)) == pytest.approx(1)


def test_different_positions_have_different_keys(name):
    if name == "tricks":
        pytest.skip("Its positions share a key when their cards rank alike: see test_tricks.py.")
    seen = {}
    for state, _ in walk(name):
        position = orjson.dumps(state.position())
        assert seen.setdefault(state.position_key(), position) == position


def test_a_written_position_is_the_same_position(name):
    for state, names in walk(name, games=2):
        if name == "tricks" and len(names) % 2:
            continue  # The trick on the table is history, which a position does not hold.
        fresh = engine_game(opening(name) | {"position": state.position()})
        assert (fresh.position(), fresh.to_move()) == (state.position(), state.to_move())
        assert set(legal_names(fresh)) >= set(legal_names(state))  # History may forbid more: a ko.
        if name != "tricks":  # So are the tricks already won.
            assert fresh.evaluation() == pytest.approx(state.evaluation())


def test_a_finished_game_pays_what_its_playout_does(name):
    state, rng = engine_game(opening(name)), Random(5)
    while not state.is_over():
        state.advance(state.sample_move(rng))
    assert state.legal_moves() == []
    assert state.sample_playout(rng, False) == state.sample_playout(rng, True) == state.payoffs()


def test_each_feature_counts_in_the_evaluation(name):
    idle = set(features := CATALOG[name].features)
    for state, _ in walk(name, games=6):
        assert math.isfinite(plain := state.evaluation())
        for feature in list(idle):
            reweighted = state.copy()
            reweighted.set_weights({feature: features[feature] + 100})
            if reweighted.evaluation() != plain:
                idle.remove(feature)
    assert not idle or CATALOG[name].fixed_options  # A special case may have no use for some.


def test_what_a_network_reads_fits_its_shape(name):
    for state, _ in walk(name, games=1):
        assert len(state.cell_values()) == state.cell_count
        if state.slot_count and not state.is_chance():
            assert all(0 <= state.slot_of(move) < state.slot_count for move in state.legal_moves())
    for cells, slots in state.symmetries():
        assert (sorted(cells), sorted(slots)) == (list(range(state.cell_count)), list(range(state.slot_count)))


def test_a_mirrored_game_has_mirrored_cells(name):
    for cells, slots in engine_game(opening(name)).symmetries():
        state, mirror, rng = engine_game(opening(name)), engine_game(opening(name)), Random(2)
        if any(mirror.cell_values()[cells[cell]] != value for cell, value in enumerate(state.cell_values())):
            continue  # The opening itself lacks this symmetry.
        while not state.is_over():
            assert [mirror.cell_values()[image] for image in cells] == state.cell_values()
            move = state.sample_move(rng)
            mirror.advance({mirror.slot_of(own): own for own in mirror.legal_moves()}[slots[state.slot_of(move)]])
            state.advance(move)


@pytest.mark.parametrize("algorithm", ["auto", "mcts"])
def test_any_budget_gives_a_line_that_can_be_played(name, algorithm):
    for state, names in walk(name, games=1):
        if len(names) % 25 == 1 and not state.is_chance():
            for nodes in 1, 300:
                found = result(opening(name) | {"moves": names}, algorithm, nodes=nodes)
                assert found["move"] == found["pv"][0] in legal_names(state) and -1 <= found["value"] <= 1
                describe(opening(name) | {"moves": names + found["pv"]})


def test_nonsense_is_refused(name):
    junk = [True, 2**63, 1e308, "", "\x00", "9" * 5000, "٣", "a0", "1-", "/", "ß", [[]], {}, {"rows": [[]]}]
    start = opening(name) | {"position": describe(opening(name))["position"]}
    damaged = [start | {"position": value} for value in junk] + [start | {"moves": [value]} for value in junk]
    if isinstance(position := start["position"], dict):
        damaged += [start | {"position": position | {field: value}} for field in position for value in junk[:-2]]
    for problem in damaged:
        with pytest.raises(Invalid) as caught:
            describe(problem)
        assert caught.value.findings[0][0][1] in ("position", "moves") and len(str(caught.value)) < 500


def test_the_recorded_playthrough_still_holds(name):
    """A change to the rules or the notation shows as a diff. RECORD_PLAYTHROUGHS=1 writes the files afresh."""
    state, lines = engine_game(opening(name)), []
    for ply in range(40):
        if state.is_over():
            lines.append(f"payoffs {[payoff + 0.0 for payoff in state.payoffs()]}")
            break
        names = sorted(legal_names(state))
        chosen = names[(7 * ply * ply + 3) % len(names)]
        lines.append(f"{orjson.dumps(state.position()).decode()} has {len(names)} moves; {chosen}")
        state.advance(state.parse(chosen))
    file = PLAYTHROUGHS / f"{name}.txt"
    if os.environ.get("RECORD_PLAYTHROUGHS"):
        file.write_text("\n".join(lines) + "\n")
    assert lines == file.read_text().splitlines()
