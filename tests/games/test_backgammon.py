import itertools

import pytest

from engine.games.domains.backgammon.text import OPENING_ID, read_id, write_id
from engine.games.features import cells_of
from engine.games.game import random_move
from engine.rng import Random
from tests.games.positions import describe, engine_game, game, legal_names, objection
from tests.support import result


def side(**points):
    """side(p6=2, p25=1): the rest are borne off."""
    counts = [points.get(f"p{point}", 0) for point in range(1, 26)]
    return [15 - sum(counts), *counts]


def backgammon(mover, other, dice, moves=()):
    return game("backgammon", moves, position={"id": write_id(mover, other), "player": 0, "dice": dice})


def one_step(checkers, rivals, die):
    """Checkers are sorted tuples of points, and the rivals' are counted as the mover counts, with 0 for their bar."""
    for source in {25} & set(checkers) or set(checkers):
        target = source - die
        bears_off = max(checkers) <= 6 and (target == 0 or source == max(checkers))
        if rivals.count(target) < 2 if target > 0 else bears_off:
            rest = list(checkers)
            rest.remove(source)
            hit = tuple(sorted(0 if point == target else point for point in rivals))
            yield tuple(sorted(rest + [target] * (target > 0))), hit


def reachable(checkers, rivals, high, low):
    """The positions after as much of the roll as can be played."""
    for dice in [[high] * count for count in (4, 3, 2, 1)] if high == low else [[high, low], [high], [low]]:
        found = set()
        for order in set(itertools.permutations(dice)):
            boards = {(checkers, rivals)}
            for die in order:
                boards = {after for board in boards for after in one_step(*board, die)}
            found |= boards
        if found:
            return found
    return {(checkers, rivals)}


def as_points(own, other):
    spread = [tuple(point for point in range(1, 26) for _ in range(counts[point])) for counts in (own, other)]
    return spread[0], tuple(sorted(25 - point for point in spread[1]))


def test_each_reachable_position_has_exactly_one_play():
    for seed in range(8):
        state, rng = engine_game(game("backgammon")), Random(seed)
        while not state.game.is_over():
            if not state.game.is_chance():
                cells, results = cells_of(state.features), []
                for play in state.game.legal_moves():
                    state.game.play(play)
                    results.append(as_points(cells_of(state.features)[26:], cells_of(state.features)[:26]))
                    state.game.undo()
                dice = map(int, state.notation.position()["dice"].split("-"))
                assert sorted(results) == sorted(reachable(*as_points(cells[:26], cells[26:]), *dice))
            state.game.advance(random_move(state.game, rng))


def test_the_first_roll_is_no_double():
    assert describe(game("backgammon"))["probabilities"] == pytest.approx([1 / 15] * 15)
    assert objection(game("backgammon", ["4-4"])) == ("/problem/moves/0", "The first roll of a game is no double.")
    later = describe(game("backgammon", ["1-3", "8/5 6/5"]))
    odds = dict(zip(later["moves"], later["probabilities"], strict=True))
    assert (len(odds), odds["4-4"], odds["6-5"]) == (21, 1 / 36, 1 / 18)


def test_position_ids_are_gnu_backgammons():
    assert read_id(OPENING_ID) == (side(p6=5, p8=3, p13=5, p24=2),) * 2
    after = describe(game("backgammon", ["3-1", "8/5 6/5"]))["position"]
    assert after == {"id": "sGfwATDgc/ABMA", "player": 1, "dice": None}


def test_the_higher_die_is_played_when_only_one_can_be():
    assert describe(backgammon(side(p24=1), side(p12=2), "6-5"))["moves"] == ["24/18"]


def test_a_closed_board_forces_a_pass():
    closed = side(**{f"p{point}": 2 for point in range(1, 7)})
    assert describe(backgammon(side(p25=1, p6=3), closed, "6-5"))["moves"] == ["pass"]


@pytest.mark.parametrize(
    ("dice", "spellings"),
    [
        ("6-5", ["24/18 18/13", "24/13", "24/18/13", "18/13, 24/18"]),
        ("3-1", ["8/5 6/5", "6/5 8/5"]),
        ("4-4", ["24/20 24/20 13/9 13/9", "13/9(2) 24/20(2)"]),
    ],
)
def test_any_legal_spelling_is_read(dice, spellings):
    state = engine_game(game("backgammon", position={"id": OPENING_ID, "dice": dice}))
    assert len({state.notation.parse(spelt) for spelt in spellings}) == 1


def test_a_long_step_hits_on_its_way_only_if_it_must():
    state = engine_game(backgammon(side(p10=1, p2=1), side(p18=1, p1=1), "3-1"))
    assert (
        state.notation.name(state.notation.parse("10/6")) == "10/9 9/6"
        and state.notation.name(state.notation.parse("10/7*/6")) == "10/7 7/6"
    )
    assert state.notation.name(state.notation.parse("10/6*")) == "10/7 7/6"
    both = backgammon(side(p10=1, p2=1), side(p18=1, p16=1), "3-1", ["10/6"])
    assert "could be" in objection(both)[1]


def test_the_last_checker_may_be_borne_off_with_one_die():
    assert describe(backgammon(side(p3=1), side(p6=1), "6-1", ["3/OFF"]))["payoffs"] == [1, -1]


@pytest.mark.parametrize(
    ("play", "words"),
    [("8/6 6/4", "does not fit"), ("13/12 12/9", "holds point 12"), ("8/5", "not a legal play"), ("5/8", "four steps")],
)
def test_illegal_plays_are_explained(play, words):
    assert words in objection(game("backgammon", ["3-1", play]))[1]


def test_impossible_positions_are_refused():
    closed = side(p25=1, **{f"p{point}": 2 for point in range(1, 7)})
    for problem, words in [
        (backgammon(side(p6=1), side(p19=1), None), "Both players have checkers"),
        (backgammon(closed, closed, None), "closed board"),
        (backgammon(side(), side(), None), "borne off"),
        (game("backgammon", position={"id": "/" * 14}), "at most 15"),
    ]:
        pointer, detail = objection(problem)
        assert pointer == "/problem/position/id" and words in detail


@pytest.mark.parametrize(("dice", "steps"), [("3-1", "8/5 6/5"), ("4-2", "8/4 6/4"), ("6-1", "13/7 8/7")])
def test_the_opening_rolls_that_make_a_point(dice, steps):
    assert sorted(result(game("backgammon", [dice]), depth=2)["move"].split()) == sorted(steps.split())


@pytest.mark.parametrize("playout", ["random", "heavy"])
def test_a_last_roll_has_its_exact_odds(playout):
    """The other player wins only by taking both checkers off at once: with 6-5, or a double of 3 or more."""
    problem = backgammon(side(p6=1, p2=1), side(p6=1, p5=1), "6-1")
    found = result(problem, "mcts", {"playout": playout}, nodes=50_000)
    assert (found["outcome"], found["proven"]) == ("optimal", None) and found["value"] == pytest.approx(1 - 2 * 6 / 36)
    assert found["move"] in legal_names(engine_game(problem))


@pytest.mark.parametrize(
    ("loser", "points"),
    [(side(p6=14), 1), (side(p24=1), 1), (side(p6=14, p18=1), 2), (side(p6=14, p19=1), 3), (side(p6=14, p25=1), 3)],
)
def test_gammons_count_only_if_asked_for(loser, points):
    problem = backgammon(side(p2=1), loser, "6-1", ["2/off"])
    assert describe(problem)["payoffs"] == [1, -1]
    assert describe(problem | {"options": {"gammons": True}})["payoffs"] == pytest.approx([points / 3, -points / 3])


@pytest.mark.parametrize(("algorithm", "params"), [("auto", {}), ("auto", {"weights": {}}), ("mcts", {})])
def test_a_gammon_that_cannot_be_saved_is_valued_as_one(algorithm, params):
    problem = backgammon(side(p1=4), side(p13=15), "2-1") | {"options": {"gammons": True}}
    assert result(problem, algorithm, params, nodes=300_000)["value"] == pytest.approx(2 / 3, abs=0.01)


def test_the_shipped_networks_know_the_opening_and_weights_select_the_linear_evaluation():
    """Published rollouts give the best opening roll about 55% of the wins, and 0.16 points with gammons."""
    opening = game("backgammon", ["3-1"])
    plain, linear = result(opening, depth=1), result(opening, params={"weights": {}}, depth=1)
    assert plain["value"] == pytest.approx(0.11, abs=0.03) and plain["value"] != linear["value"]
    assert linear == result(opening, params={"weights": {"race": 1.45}}, depth=1)
    assert 3 * result(opening | {"options": {"gammons": True}}, depth=1)["value"] == pytest.approx(0.16, abs=0.06)
    assert result(game("backgammon", ["6-5"]), depth=2)["move"] == "24/18 18/13"


def test_the_move_filter_and_the_table_keep_an_exact_bear_off():
    problem = backgammon(side(p6=1, p4=1, p2=2), side(p6=1, p5=1, p1=2), "4-1")
    learnt, linear = (result(problem, params=params, nodes=5_000_000) for params in ({}, {"weights": {}}))
    assert learnt["outcome"] == linear["outcome"] == "optimal" and learnt["value"] == pytest.approx(linear["value"])
