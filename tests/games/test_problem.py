"""The `game` problem type, `auto`, and the answers about positions."""

import jsonschema
import pytest

from engine.errors import Invalid
from engine.games.catalog import CATALOG
from schemas.games.results import RESULT_FIELDS
from schemas.library import MemoryLibrary
from schemas.positions import GAMES_ANSWER, POSITION_ANSWER, describe_position, list_games
from tests.games.positions import describe, game, objection
from tests.support import result, solve


@pytest.mark.parametrize(
    ("problem", "pointer", "words"),
    [
        ({"type": "game"}, "", "game, rules, tree"),
        (game("conect_four"), "/game", "connect_four"),
        (game("go", tree=[1]), "/tree", "not both"),
        (game("go", options={"sise": 9}), "/options/sise", "size"),
        (game("checkers", options={"size": 9}), "/options/size", "takes none"),
        ({"type": "game", "tree": [1], "options": {"size": 9}}, "/options", "built-in"),
        (game("connect_four", [1, True]), "/moves/1", "string"),
        (game("connect_four", "12121212"), "/moves/7", "already over"),
        ({"type": "tsp", "points": []}, "/type", "game"),
    ],
)
def test_refusals_say_where_and_why(problem, pointer, words):
    found, detail = objection(problem)
    assert found == "/problem" + pointer and words in detail


def test_an_integer_is_read_as_its_digits():
    assert describe(game("connect_four", [4, 4.0])) == describe(game("connect_four", "44"))


@pytest.mark.parametrize(
    ("name", "params", "algorithm"),
    [
        ("connect_four", {}, "progressive_deepening"),
        ("connect_four", {"level": 3, "top": 2}, "progressive_deepening"),
        ("connect_four", {"exploration": 1}, "mcts"),
        ("go", {"level": 3}, "mcts"),
        ("go", {"weights": {"stone": 2}}, "progressive_deepening"),
        ("backgammon", {}, "expectiminimax"),
        ("backgammon", {"playout": "random"}, "mcts"),
    ],
)
def test_auto_picks_an_algorithm_that_takes_the_params(name, params, algorithm):
    job = solve(game(name, ["3-1"] if name == "backgammon" else []), params=params, nodes=10)
    assert job["algorithm"] == algorithm
    jsonschema.validate(job["result"], {"properties": RESULT_FIELDS | {"outcome": {}}, "additionalProperties": False})


def test_a_finished_game_has_payoffs_and_no_move():
    found = result(game("connect_four", "1212121"), "mcts")
    assert (found["move"], found["player"], found["pv"], found["payoffs"]) == (None, None, [], [1, -1])


def test_a_stored_game_keeps_its_moves_only_with_its_position():
    library = MemoryLibrary()
    library.problems["stored-noughts"] = game("tic_tac_toe", ["a1"])

    def rows(**query):
        return describe_position({"problem": {"ref": "stored-noughts", **query}}, library)["position"]["rows"]

    assert rows() == ["X..", "...", "..."]
    assert rows(moves=["b1"]) == [".X.", "...", "..."]
    assert rows(position={"rows": ["...", ".X.", "..."]}) == ["...", ".X.", "..."]


def test_only_a_stored_game_has_positions():
    library = MemoryLibrary()
    library.problems["stored-graph"] = {"type": "graph", "edges": [["a", "b"]], "start": "a", "goal": "b"}
    with pytest.raises(Invalid, match="stored graph"):
        describe_position({"problem": {"ref": "stored-graph"}}, library)


def test_the_answers_fit_their_schemas():
    for problem in game("backgammon"), game("checkers"), game("connect_four", "1212121"):
        jsonschema.validate(describe(problem), POSITION_ANSWER)
    jsonschema.validate(listing := list_games(), GAMES_ANSWER)
    games = {entry["name"]: entry for entry in listing["games"]}
    assert games.keys() == CATALOG.keys()
    assert games["go"]["options"]["properties"]["size"]["default"] == 19 and games["checkers"]["features"]["man"] == 100
