import random

import numpy as np
import pyspiel
import pytest

from engine.games.domains.go.ownership import ownership
from engine.games.domains.go.priors import STARTS
from engine.games.domains.go.shapes import EYE
from engine.games.domains.move_network import FeatureRecorder
from engine.rng import Random
from tests.games.positions import describe, engine_game, game, legal_names, objection
from tests.support import result


def go(rows, moves=(), player=0, komi=0.5):
    return game("go", moves, options={"size": len(rows), "komi": komi}, position={"rows": rows, "player": player})


@pytest.mark.parametrize(("size", "games"), [(2, 20), (3, 30), (5, 10), (9, 1)])
def test_random_games_agree_with_open_spiel(size, games):
    """OpenSpiel ends a game at a repetition, so the moves that superko forbids are taken out of its list."""
    rng = random.Random(size)
    for _ in range(games):
        peer = pyspiel.load_game(f"go(board_size={size},komi=0.5,max_game_length=999)").new_initial_state()
        state, boards = engine_game(game("go", options={"size": size, "komi": 0.5})), []
        while not peer.is_terminal():
            boards.append(str(peer).partition("\n")[2])
            actions = {"pass": size * size}
            for action in peer.legal_actions()[:-1]:
                if str(peer.child(action)).partition("\n")[2] not in boards:
                    actions[peer.action_to_string(action)[2:].upper()] = action
            assert set(legal_names(state)) == set(actions)
            name = rng.choice(sorted(actions)) if len(boards) < 2 * size * size + 20 else "pass"
            peer.apply_action(actions[name])
            state.game.advance(state.notation.parse(name))
        assert state.game.is_over() and state.notation.payoffs() == peer.returns()


KO = [".XO.", "XO.O", ".XO.", "...."]


def test_a_ko_may_be_retaken_only_after_a_move_elsewhere():
    assert objection(go(KO, ["C3", "B3"])) == (
        "/problem/moves/1",
        "B3 would repeat an earlier position, which the ko rule forbids.",
    )
    assert describe(go(KO, ["C3", "A1", "D1", "B3"]))["position"]["rows"] == [".XO.", "XO.O", ".XO.", "O..X"]


def test_refusals_say_why():
    assert "suicide" in objection(go([".X", "X."], ["A2"], player=1))[1]
    assert "no I" in objection(game("go", ["I5"]))[1]
    assert objection(go(["XO", "OO"])) == ("/problem/position/rows/0", "The stone on A2 has no liberty.")
    assert objection(game("go", options={"size": 2}, position={"rows": ["OO", ".."]}))[0] == "/problem/position/player"


@pytest.mark.parametrize(("komi", "black"), [(4.5, 1), (5, 0), (5.5, -1)])
def test_area_is_stones_and_the_points_that_only_they_reach(komi, black):
    assert describe(go(["..XO."] * 5, ["pass", "pass"], komi=komi))["payoffs"] == [black, -black]


def test_a_game_longer_than_the_horizon_is_replayed_and_searched():
    rng, state, moves = random.Random(3), engine_game(game("go")), []
    while len(moves) < 1200:
        move = rng.choice(state.game.legal_moves()[:-1] or state.game.legal_moves())
        moves.append(state.notation.name(move))
        state.game.advance(move)
    assert result(game("go", moves), nodes=50)["move"] in legal_names(state)


def test_the_winner_accepts_a_pass():
    found = result(go(["..XO."] * 5, ["pass"], player=1), nodes=1000)
    assert (found["move"], found["proven"]) == ("pass", {"result": "win", "plies": 1})


def test_the_vital_point_of_three_in_a_row_is_found():
    rows = ["...OX.X", "OOOOXX.", "OOOOX.X", "XXXXXXX", "OOOOOOO", "O.O.O.O", "OOOOOOO"]
    assert result(go(rows), nodes=3000)["move"] == result(go(rows, player=1), nodes=3000)["move"] == "B7"


def test_ownership_counts_dead_stones_for_the_other_side_after_two_passes():
    rows = [".X.XO.O", "XXXXOO.", "...XO.O", ".O.XOOO", "...XO..", "XXXXO.X", ".X.XO.."]
    owners = ownership(engine_game(go(rows, ["pass", "pass"])).game, Random(1), 200)
    assert [round(owner) for owner in owners] == [1, 1, 1, 1, -1, -1, -1] * 7


def features(state, name):
    """What the priors' network is shown of a move. The last is its shape."""
    priors = state.playout(heavy=True).move_priors
    priors.network = FeatureRecorder()
    priors.logits([state.notation.parse(name)])
    return np.frombuffer(priors.network.contexts[0], np.int16).tolist()


LADDER = [
    ".........",
    ".........",
    ".........",
    ".........",
    ".........",
    "..X......",
    ".XO......",
    "..XX.....",
    ".........",
]


@pytest.mark.parametrize(("breaker", "runs"), [(".........", False), ("......O..", True)])
def test_a_stone_runs_from_a_ladder_only_towards_a_breaker(breaker, runs):
    state = engine_game(go([*LADDER[:2], breaker, *LADDER[3:]], player=1))
    escapes, runs_in_vain = (STARTS["tactic"] + 3 * kind for kind in (3, 4))
    assert (escapes in features(state, "D3"), runs_in_vain in features(state, "D3")) == (runs, not runs)


def test_shapes_are_numbered_alike_under_reflection_and_a_change_of_colour():
    def shape(rows, player):
        return features(engine_game(go(rows, player=player)), "C3")[-1]

    rows = [".....", ".XO..", ".X...", ".....", "....."]
    turned = ["".join(column).translate(str.maketrans("XO", "OX")) for column in zip(*rows[::-1], strict=True)]
    assert shape(rows, 0) == shape(turned, 1) != shape(rows, 1)


@pytest.mark.parametrize(
    ("rows", "name", "is_eye"),
    [
        ([".....", ".OX..", ".X.X.", "..X..", "....."], "C3", True),
        ([".....", ".OX..", ".X.X.", "..XO.", "....."], "C3", False),
        ([".X.X.", "..X..", ".....", ".....", "....."], "C5", True),
        ([".X.X.", "..XO.", ".....", ".....", "....."], "C5", False),
        ([".X...", "X....", ".....", ".....", "....."], "A5", True),
    ],
)
def test_an_eye_is_false_with_two_enemy_diagonals_or_one_on_the_edge(rows, name, is_eye):
    assert (features(engine_game(go(rows)), name)[-1] == STARTS["shape"] + EYE) == is_eye


def test_what_the_board_keeps_through_captures_and_undoing_is_what_a_fresh_board_finds():
    rng, state = random.Random(5), engine_game(game("go", options={"size": 5}))
    for _ in range(150):
        for _ in range(3):
            state.game.play(rng.choice(state.game.legal_moves()[:-1] or state.game.legal_moves()))
            if state.game.is_over():
                state.game.undo()
        state.game.undo()
        position = state.notation.position()
        fresh = engine_game(go(position["rows"], player=position["player"]))
        for name in set(legal_names(state)) - {"pass"}:
            kept, found = (
                [feature for feature in features(each, name) if feature >= STARTS["cells"]] for each in (state, fresh)
            )
            assert kept == found


def test_playouts_kill_a_group_by_sacrifice_inside_its_only_eye():
    rows = [".X.OOX.", "OOOOOXX", "XXXXXX.", "XXXXXXX", "OOOOOOO", "O.O.O.O", "OOOOOOO"]
    assert np.mean(ownership(engine_game(go(rows)).game, Random(1), 200)[7:12]) > 0.4


def test_playouts_leave_a_seki_of_large_chains_alone():
    rows = ["XXX.OOO", "XXX.OOO", "OOXXOXX", "OOOOXXX", ".O.OX.X", "OOOOXXX", "O.OOX.X"]
    owners = ownership(engine_game(go(rows)).game, Random(1), 100)
    assert (owners[0], owners[3], owners[6]) == (1, 0, -1)


SETTLED = [".X.XO.O", "XXXXOO.", "...XO.O", "...XOOO", "...XO..", "XXXXO..", ".X.XO.."]


@pytest.mark.parametrize(("player", "komi"), [(0, 0.5), (1, 12.5)])
def test_the_side_ahead_passes_once_nothing_is_in_dispute(player, komi):
    rows = [*SETTLED[:3], ".X.XOOO", SETTLED[4], "XXXXOO.", SETTLED[6]]
    assert result(go(rows, player=player, komi=komi), nodes=1000)["move"] == "pass"


def test_a_dead_stone_that_would_cost_the_game_is_captured_before_passing():
    problem = go([*SETTLED[:3], ".O.XOOO", "...XO.O", "XXXXOO.", ".X.XO.O"], komi=4.5)
    while (state := describe(problem))["payoffs"] is None:
        problem["moves"].append("pass" if state["player"] else result(problem, nodes=500)["move"])
    assert state["payoffs"] == [1, -1] and state["position"]["rows"][3][1] != "O"
