"""The gallery's real games, move by move beside OpenSpiel, Fairy-Stockfish or a scorer of their own."""

import itertools
import random
import re
import shutil
import subprocess
from collections import Counter

import pyspiel
import pytest

from tests.games.positions import describe
from tests.rules.support import GALLERY, legal, played

FAIRY_STOCKFISH = shutil.which("fairy-stockfish") or shutil.which("fairy-stockfish", path="/usr/games")


def opening(name):
    return {"type": "game", "rules": GALLERY[name]["rules"]}


def squares(position):
    """Map the squares to click for each legal move to the move."""
    return {tuple(map(tuple, position.notation.clicks(move))): move for move in position.game.legal_moves()}


def test_quoridor():
    rng = random.Random(1)
    for _ in range(6):
        ours, theirs = played(opening("quoridor")), pyspiel.load_game("quoridor").new_initial_state()
        while not theirs.is_terminal():
            moves = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            assert sorted(legal(ours)) == sorted(moves)
            steps = sorted((name for name in moves if len(name) == 2), key=lambda name: name[1])
            name = rng.choice([steps[-theirs.current_player()]] * 2 + [rng.choice(list(moves))])  # So that pawns meet.
            ours.notation.replay(name)
            theirs.apply_action(moves[name])
        assert not any(theirs.returns()) or ours.notation.payoffs() == theirs.returns()


def test_amazons():
    """OpenSpiel makes one move of picking an amazon, and another of putting it down."""
    rng = random.Random(1)
    ours, theirs = played(opening("amazons")), pyspiel.load_game("amazons").new_initial_state()
    while not theirs.is_terminal():
        lines = [(action,) for action in theirs.legal_actions()]
        if "From" in theirs.action_to_string(lines[0][0]):
            lines = [(origin, target) for (origin,) in lines for target in theirs.child(origin).legal_actions()]
        moves = {tuple(divmod(action, 10) for action in line): line for line in lines}
        assert (ours.game.player(), (clicked := squares(ours)).keys()) == (theirs.current_player(), moves.keys())
        ours.game.advance(clicked[chosen := rng.choice(list(moves))])
        for action in moves[chosen]:
            theirs.apply_action(action)
    assert ours.game.is_over() and ours.notation.payoffs() == theirs.returns()


def test_chinese_checkers():
    rng = random.Random(1)
    ours, theirs = (
        played(opening("chinese_checkers")),
        pyspiel.load_game("chinese_checkers(players=4)").new_initial_state(),
    )
    board = ours.notation.position()["state"]["board"]
    holes = [(r, c) for r, c in itertools.product(range(17), repeat=2) if board[r][c] != "outside"]
    for _ in range(250):
        moves = {
            tuple(holes[int(hole)] for hole in re.findall(r"\d+", theirs.action_to_string(action))): action
            for action in theirs.legal_actions()
        }
        assert (ours.game.player(), (clicked := squares(ours)).keys()) == (theirs.current_player(), moves.keys())
        hops = [move for move, action in moves.items() if "=>" in theirs.action_to_string(action)]
        ours.game.advance(clicked[chosen := rng.choice(hops * 3 + list(moves))])
        theirs.apply_action(moves[chosen])


def as_uci(name):
    name = re.sub(r"=(kn|\w)\w+", lambda kind: kind[1][-1], name)
    return re.sub(r"(\w)\w+@", lambda kind: f"{kind[1].upper()}@", name)


def fairy_stockfish(variant, lines):
    """Return the legal moves after each line."""
    script = "".join(f"position startpos moves {line}\ngo perft 1\n" for line in lines)
    script = f"setoption name UCI_Variant value {variant}\n{script}quit\n"
    parts = subprocess.run([FAIRY_STOCKFISH], input=script, capture_output=True, text=True).stdout.split(
        "Nodes searched"
    )
    return {line: set(re.findall(r"(\S+): 1\n", part)) for line, part in zip(lines, parts[:-1], strict=True)}


@pytest.mark.skipif(not FAIRY_STOCKFISH, reason="Fairy-Stockfish is not installed.")
@pytest.mark.parametrize(
    ("name", "variant"), [("minichess", "gardner"), ("minishogi", "minishogi"), ("chinese_chess", "xiangqi")]
)
def test_beside_fairy_stockfish(name, variant):
    rng, listed = random.Random(1), {}
    while len(listed) < 300:
        position, line = played(opening(name)), ""
        while line.count(" ") < 120 and (names := legal(position)):
            listed[line] = set(map(as_uci, names))
            position.notation.replay(move := rng.choice(names))
            line += f" {as_uci(move)}"
    theirs = fairy_stockfish(variant, listed)
    assert [line for line in listed if listed[line] - theirs[line]] == []
    # It lists a mate by a dropped pawn, and scores that as a loss.
    extra = [f"{line} {move}" for line in listed for move in theirs[line] - listed[line]]
    assert all(line[-4:-2] == "P@" and not replies for line, replies in fairy_stockfish(variant, extra).items())


def test_a_dropped_pawn_may_check_but_not_mate():
    def drops(guard):
        board = [
            ["gK", *["empty"] * 4],
            ["empty"] * 5,
            [guard[0], guard[1], *["empty"] * 3],
            ["empty"] * 5,
            ["sK"] + ["empty"] * 4,
        ]
        return legal(played(opening("minishogi"), state={"board": board, "hand": [[1, 0, 0, 0, 0], [0] * 5]}))

    assert "pawn@a4" in drops(["sG", "empty"]) and "pawn@a4" not in drops(["sG", "sR"])


def score(box, dice):
    counts, runs = sorted(Counter(dice).values()), "".join(str(int(face in dice)) for face in range(1, 7))
    lower = [sum(dice) * (counts[-1] >= 3), sum(dice) * (counts[-1] >= 4), 25 * (counts == [2, 3])]
    lower += [30 * ("1111" in runs), 40 * ("11111" in runs), 50 * (counts == [5]), sum(dice)]
    return [*(face * dice.count(face) for face in range(1, 7)), *lower][box]


def test_yahtzee_scores_every_roll_in_every_box():
    for dice in itertools.combinations_with_replacement(range(1, 7), 5):
        position = played(opening("yahtzee"), state={"dice": [list(dice)], "rolls": 0, "upper": 55})
        for box, move in enumerate(position.game.legal_moves()):
            position.game.play(move)
            points = score(box, dice)
            assert position.notation.position()["state"]["total"] == points + 35 * (box < 6 and points >= 8)
            position.game.undo()
    rolled = [f"die({face})" for face in (6, 2, 5, 2, 3)] + ["again(keep,keep,roll,keep,roll)", "die(1)", "die(4)"]
    assert describe(opening("yahtzee") | {"moves": rolled})["position"]["state"]["dice"] == [[1, 2, 2, 4, 5]]
