"""Each game and puzzle of the gallery, against known counts, known results or another implementation."""

import copy
import functools
import itertools
import operator
import random

import networkx
import pyspiel
import pytest

from tests.rules.reference import Interpreter
from tests.rules.support import GALLERY, GAMES, legal, played
from tests.support import result, solve


def opening(name):
    return {"type": GALLERY[name]["type"], "rules": GALLERY[name]["rules"]}


@pytest.mark.parametrize(
    ("name", "depth", "count"),
    [
        ("described_connect_four", 7, 823_536),
        ("reversi", 7, 55_092),
        ("hex", 3, 49 * 48 * 47),
        ("ultimate_tic_tac_toe", 5, 473_256),
        ("minichess", 5, 52_512),  # These three are Fairy-Stockfish's.
        ("minishogi", 4, 35_401),
        ("chinese_chess", 3, 79_666),
        ("dots_and_boxes", 4, 12 * 11 * 10 * 9),
    ],
)
def test_counts_of_move_sequences(name, depth, count):
    assert result(opening(name), "perft", depth=depth)["count"] == count


def on_a_grid(side):
    return lambda state: {
        "pass" if a == side**2 else f"place({a // side},{a % side})": [a] for a in state.legal_actions()
    }


def ultimate_moves(state):
    """OpenSpiel makes a move of choosing the small board, where there is a choice."""
    words = state.action_to_string(state.legal_actions()[0]).split()
    if words[0] == "Choose":
        choices = ((board, ultimate_moves(state.child(board))) for board in state.legal_actions())
        return {name: [board, *rest] for board, moves in choices for name, rest in moves.items()}
    return {f"mark({words[2].rstrip(':')},{a // 3},{a % 3})": [a] for a in state.legal_actions()}


@pytest.mark.parametrize(
    ("name", "peer", "moves_of"),
    [
        ("described_connect_four", "connect_four", lambda state: {f"drop({a})": [a] for a in state.legal_actions()}),
        ("reversi", "othello", on_a_grid(8)),
        ("hex", "hex(board_size=7)", on_a_grid(7)),
        ("ultimate_tic_tac_toe", "ultimate_tic_tac_toe", ultimate_moves),
    ],
)
def test_random_games_beside_open_spiel(name, peer, moves_of):
    rng = random.Random(1)
    for _ in range(25):
        ours, theirs = played(opening(name)), pyspiel.load_game(peer).new_initial_state()
        while not theirs.is_terminal():
            moves = moves_of(theirs)
            assert (ours.game.player(), legal(ours)) == (theirs.current_player(), list(moves))
            ours.game.advance(ours.notation.parse(move := rng.choice(list(moves))))
            for action in moves[move]:
                theirs.apply_action(action)
        assert ours.game.is_over() and ours.notation.payoffs() == theirs.returns()


# Those that hide something are played beside OpenSpiel in tests/games/hidden, and those with names in test_real_games.
@pytest.mark.parametrize("name", [name for name in GAMES if not {"visible", "names"} & GALLERY[name]["rules"].keys()])
def test_random_games_beside_the_reference_interpreter(name):
    rules, rng = GALLERY[name]["rules"], random.Random(2)
    actions = {action["name"]: action for action in rules["actions"] + rules.get("chance", [])}
    position = played(opening(name))
    history = []
    while not position.game.is_over():
        history.append((before := position.notation.position(), position.game.key()))
        move = rng.choice(position.game.legal_moves())
        action, _, values = position.notation.name(move).rstrip(")").partition("(")
        turn = {
            "player": before["player"],
            "next_player": (before["player"] + (not position.game.is_chance())) % position.game.players,
        }
        names = copy.deepcopy(before["state"]) | rules.get("constants", {}) | turn
        if action != "pass":
            arguments = dict(
                zip(actions[action].get("params", {}), map(int, filter(None, values.split(","))), strict=True)
            )
            Interpreter(names, rules.get("functions", "")).perform(actions[action]["do"], **arguments)
        position.game.play(move)
        assert position.notation.position() == {
            "state": {key: names[key] for key in before["state"]},
            "player": names["next_player"],
        }
    assert len({key for _, key in history}) == len(history)
    for earlier in reversed(history):
        position.game.undo()
        assert (position.notation.position(), position.game.key()) == earlier


def test_nim_is_won_when_the_heaps_do_not_cancel():
    for heaps in itertools.combinations_with_replacement(range(1, 5), 3):
        proven = result(opening("nim") | {"position": {"state": {"heaps": heaps}}}, nodes=200_000)["proven"]
        assert proven["result"] == ("win" if functools.reduce(operator.xor, heaps) else "loss")


def test_the_first_player_wins_dots_and_boxes_on_four_boxes():
    assert result(opening("dots_and_boxes"), nodes=2_000_000)["proven"]["result"] == "win"


def test_the_worth_of_a_roll_in_pig():
    """Five faces, 4 on average, add to the pot, and the sixth loses it."""
    position = {"state": {"banked": [0, 19], "pot": 10}}
    found = result(opening("pig") | {"position": position}, "expectiminimax", depth=1)
    assert (found["move"], found["value"]) == ("roll", pytest.approx((5 / 6 * (10 + 4) - 19) / 40))


def test_the_last_of_three_players_blocks_the_first():
    moves = ["mark(0,0)", "mark(4,4)", "mark(2,4)", "mark(0,1)", "mark(4,0)"]
    found = result(opening("three_players_in_a_row") | {"moves": moves}, nodes=50_000)
    assert (found["player"], found["move"]) == (2, "mark(0,2)")


@pytest.mark.parametrize(
    ("name", "steps", "states"),
    [
        ("river_crossing", 7, 10),
        ("missionaries_and_cannibals", 11, 16),
        ("water_jugs", 7, 16),
        ("towers_of_hanoi", 63, 729),
    ],
)
def test_puzzles_have_their_known_solutions_and_sizes(name, steps, states):
    found = result(GALLERY[name])
    assert (found["outcome"], len(found["moves"])) == ("optimal", steps)
    endless = {"type": "puzzle", "rules": GALLERY[name]["rules"] | {"goal": False}}
    assert solve(endless)["stats"]["states"] == states


def test_sokoban_against_a_search_of_its_own():
    rules = GALLERY["sokoban"]["rules"]

    def marked(grid):
        return frozenset(r + c * 1j for r, row in enumerate(grid) for c, cell in enumerate(row) if cell)

    walls, goals = marked(rules["constants"]["WALL"]), {r + c * 1j for r, c in rules["constants"]["GOALS"]}

    def successors(state):
        here, boxes = state
        for step in 1, -1, 1j, -1j:
            if here + step not in walls | boxes:
                yield here + step, boxes
            elif here + step in boxes and here + 2 * step not in walls | boxes:
                yield here + step, boxes - {here + step} | {here + 2 * step}

    start = rules["state"]["r"] + rules["state"]["c"] * 1j, marked(rules["state"]["box"])
    graph, pending = networkx.DiGraph(), [start]
    for state in pending:
        pending += [after for after in successors(state) if after not in graph]
        graph.add_edges_from((state, after) for after in successors(state))
    fewest = min(steps for (_, boxes), steps in networkx.shortest_path_length(graph, start).items() if boxes == goals)
    found = result(GALLERY["sokoban"])
    assert (found["outcome"], found["cost"]) == ("optimal", fewest)
