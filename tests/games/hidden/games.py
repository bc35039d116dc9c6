"""Hidden games for the tests, and random play in them."""

from schemas.library import MemoryLibrary
from schemas.positions import describe_position
from service.catalogue import list_examples
from tests.games.positions import engine_game

NAMES = ["rock_paper_scissors", "kuhn_poker", "leduc_poker", "goofspiel", "hearts", "crazy_eights"]
GALLERY = {
    example["name"]: {"type": "game", "rules": example["request"]["problem"]["rules"]}
    for example in list_examples()["examples"]
    if example["name"] in NAMES
}


def with_rules(problem, **changes):
    return problem | {"rules": problem["rules"] | changes}


def seen_by(viewer, problem):
    return describe_position({"problem": problem, "viewer": viewer}, MemoryLibrary())


def random_history(problem, rng, plies):
    """Play at least so many moves, and stop where a player is to move. Start again if the game ends first."""
    while True:
        state, moves = engine_game(problem), []
        while not state.game.is_over() and (len(moves) < plies or state.game.is_chance()):
            move = rng.choice(state.game.legal_moves())
            moves.append(state.notation.name(move))
            state.game.advance(move)
        if not state.game.is_over():
            return moves


def concealed(problem):
    state = engine_game(problem)
    state.check_searchable()
    return state


def urn(balls):
    """Three balls are drawn unseen, the higher the likelier. A noisy signal tells whether their sum is even."""
    draw = {"name": "draw", "params": {"b": f"range({balls})"}, "when": "count < 3 and b not in drawn[:count]"}
    draw |= {"weight": "1 + b", "seen_by": False, "do": ["drawn[count] = b", "count += 1"]}
    signal = {"name": "signal", "params": {"s": [0, 1]}, "when": "count == 3 and sign < 0", "do": "sign = s"}
    rules = {
        "players": 1,
        "state": {"drawn": [0, 0, 0], "count": 0, "sign": -1, "said": -1},
        "visible": {"drawn": False},
        "chance": [draw, signal | {"weight": "1 + 3 * (s == sum(drawn) % 2)"}],
        "actions": [{"name": "say", "params": {"s": [0, 1]}, "do": "said = s"}],
        "end": [{"when": "said >= 0", "payoffs": ["said == sum(drawn) % 2"]}],
    }
    return {"type": "game", "rules": rules}


def _battleship():
    """The other player hides four ships. What a shot finds shows only in the state, never in a move."""
    cells = "[r + i * down][c + i * (1 - down)]"
    place = {"name": "place", "params": {"r": "range(8)", "c": "range(8)", "down": [0, 1]}, "seen_by": False}
    place["when"] = (
        f"player == 0 and (r if down else c) + SIZES[placed] <= 8 and not any(sea{cells} for i in range(SIZES[placed]))"
    )
    place["do"] = [f"for i in range(SIZES[placed]): sea{cells} = 1", "placed += 1", "next_player = int(placed == 4)"]
    shoot = {"name": "shoot", "params": {"r": "range(8)", "c": "range(8)"}, "when": "player == 1 and not shot[r][c]"}
    shoot["do"] = ["shot[r][c] = 1", "hits += sea[r][c]", "shots += 1", "next_player = 1"]
    return {
        "constants": {"SIZES": [4, 3, 3, 2]},
        "state": {"sea": {"shape": [8, 8]}, "shot": {"shape": [8, 8]}, "placed": 0, "hits": 0, "shots": 0},
        "visible": {"sea[r][c]": "viewer == 0 or shot[r][c]"},
        "actions": [place, shoot],
        "end": [{"when": "hits == 12", "payoffs": ["shots / 64", "-shots / 64"]}],
    }


def _shuffled_deck():
    """The whole deck is laid out unseen, and its cards are then turned up one by one."""
    lay = {"name": "lay", "params": {"suit": "range(4)", "rank": "range(13)"}, "seen_by": False}
    lay |= {"when": "laid < 52 and 13 * suit + rank not in deck", "do": ["deck[laid] = 13 * suit + rank", "laid += 1"]}
    turn = ["score += deck[turned] % 2 == odd", "turned += 1"]
    return {
        "players": 1,
        "state": {"deck": {"shape": [52], "fill": -1}, "laid": 0, "turned": 0, "score": 0},
        "visible": {"deck[i]": "i < turned"},
        "chance": [lay],
        "actions": [{"name": "call", "params": {"odd": [0, 1]}, "do": turn}],
        "end": [{"when": "turned == 52", "payoffs": ["score / 52"]}],
    }


def _mastermind():
    peg = {"name": "peg", "params": {"colour": "range(8)"}, "when": "pegs < 6", "seen_by": False}
    tried = {"name": "try", "params": {"colour": "range(8)"}}
    tried["do"] = [
        "row[tried % 6] = colour",
        "tried += 1",
        "if tried % 6 == 0: black = sum(row[i] == code[i] for i in range(6))",
    ]
    return {
        "players": 1,
        "state": {"code": {"shape": [6]}, "row": {"shape": [6]}, "pegs": 0, "tried": 0, "black": 0},
        "visible": {"code": False},
        "chance": [peg | {"do": ["code[pegs] = colour", "pegs += 1"]}],
        "actions": [tried],
        "end": [{"when": "black == 6 or tried == 120", "payoffs": ["1 - tried / 120"]}],
    }


OTHERS = {
    name: {"type": "game", "rules": rules}
    for name, rules in {"battleship": _battleship(), "deck": _shuffled_deck(), "mastermind": _mastermind()}.items()
}
