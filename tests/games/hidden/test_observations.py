"""What each player of a described game sees, and that a search uses nothing else."""

import random

import pytest

from engine.errors import Invalid
from engine.games.domains.described.hidden import information
from tests.games.hidden.games import GALLERY, OTHERS, concealed, random_history, seen_by, with_rules
from tests.games.positions import describe, engine_game, game, objection
from tests.support import refusal, solve

KUHN = GALLERY["kuhn_poker"]
AFTER_A_BET = KUHN | {"moves": ["deal(king)", "deal(jack)", "bet"]}
SUITS = ["clubs", "diamonds", "hearts", "spades"]


def card(number):
    """OpenSpiel counts the suits fastest."""
    return "CDHS"[number % 4] + "23456789TJQKA"[number // 4]


def spell_kuhn(state, action):
    if state.is_chance_node():
        return f"deal({['jack', 'queen', 'king'][action]})"
    return (["fold", "call"] if 1 in state.history()[2:] else ["check", "bet"])[action]


def spell_leduc(state, action):
    if state.is_chance_node():
        return f"{'deal' if len(state.history()) < 2 else 'flop'}({['J1', 'J2', 'Q1', 'Q2', 'K1', 'K2'][action]})"
    return ["fold", "call", "raise"][action]


PEERS = {
    "kuhn_poker": ("kuhn_poker", spell_kuhn, 12),
    "leduc_poker": ("leduc_poker", spell_leduc, 936),
    "rock_paper_scissors": (
        "turn_based_simultaneous_game(game=matrix_rps())",
        lambda state, action: f"show({['rock', 'paper', 'scissors'][action]})",
        2,
    ),
    "goofspiel": (
        "turn_based_simultaneous_game(game=goofspiel(num_cards=4))",
        lambda state, action: f"{'offer' if state.is_chance_node() else 'bid'}({action + 1})",
        None,
    ),
}


def decisions(state, spell, moves=()):
    """Yield each of OpenSpiel's decision nodes with its history in our notation."""
    if not state.is_terminal():
        if not state.is_chance_node():
            yield state, list(moves)
        for action in state.legal_actions():
            yield from decisions(state.child(action), spell, (*moves, spell(state, action)))


@pytest.mark.parametrize("name", PEERS)
def test_information_sets_are_those_of_open_spiel(name):
    pyspiel = pytest.importorskip("pyspiel")
    peer, spell, count = PEERS[name]
    nodes = list(decisions(pyspiel.load_game(peer).new_initial_state(), spell))
    pairs = set()
    for state, moves in nodes if count else nodes[:800]:
        ours = concealed(GALLERY[name] | {"moves": moves})
        assert [ours.notation.name(move) for move in ours.game.legal_moves()] == [
            spell(state, a) for a in state.legal_actions()
        ]
        # OpenSpiel's Goofspiel forgets the order of the earlier bids, which both players saw.
        earlier = tuple(moves[: len(moves) // 3 * 3]) if name == "goofspiel" else ()
        pairs.add((ours.information_set.key(), (state.current_player(), state.information_state_string(), earlier)))
    assert len({key for key, _ in pairs}) == len({text for _, text in pairs}) == len(pairs) == (count or len(pairs))


def test_hearts_has_the_rules_and_the_secrets_of_open_spiel():
    pyspiel, rng = pytest.importorskip("pyspiel"), random.Random(1)
    peer = pyspiel.load_game("hearts(pass_cards=false)")

    def both(deck, plays):
        state = peer.new_initial_state()
        for action in [0, *deck, *plays]:
            if action not in state.legal_actions():
                return None
            state.apply_action(action)
        return state, GALLERY["hearts"] | {
            "moves": [f"deal({card(c)})" for c in deck] + [f"play({card(c)})" for c in plays]
        }

    outcomes = set()
    for _ in range(3):
        deck, plays = rng.sample(range(52), 52), []
        state, problem = both(deck, plays)
        while not state.is_terminal():
            ours = describe(problem)
            assert ours["player"] == state.current_player()
            assert sorted(ours["moves"]) == sorted(f"play({card(c)})" for c in state.legal_actions())
            other, (i, j) = list(deck), rng.sample(range(52), 2)
            other[i], other[j] = other[j], other[i]
            if (i - j) % 4 and (swapped := both(other, plays)) and swapped[0].current_player() == ours["player"]:
                alike = swapped[0].information_state_string() == state.information_state_string()
                assert (
                    concealed(swapped[1]).information_set.key() == concealed(problem).information_set.key()
                ) == alike
                outcomes.add(alike)
            plays.append(rng.choice(state.legal_actions()))
            state, problem = both(deck, plays)
        assert describe(problem)["payoffs"] == [points - 26 for points in state.returns()]
    assert outcomes == {True, False}


def test_crazy_eights_has_the_rules_and_shows_the_hands_of_open_spiel():
    pyspiel, rng = pytest.importorskip("pyspiel"), random.Random(2)

    def spell(state, action):
        if state.is_chance_node():
            return f"{'turn_up' if len(state.history()) == 15 else 'deal'}({card(action)})"
        return f"play({card(action)})" if action < 52 else ["draw", "pass", *(f"name({s})" for s in SUITS)][action - 52]

    for _ in range(2):
        state, moves = pyspiel.load_game("crazy_eights(players=2,max_turns=1000)").new_initial_state(), []
        state.apply_action(53)  # Player 1 deals, so player 0 begins.
        while not state.is_terminal() and describe(problem := GALLERY["crazy_eights"] | {"moves": moves})["moves"]:
            actions = state.legal_actions()
            if len(state.history()) == 15:
                actions = [action for action in actions if card(action)[1] != "8"]
            elif not state.is_chance_node():
                view = seen_by(player := state.current_player(), problem)
                assert sorted(view["moves"]) == sorted(spell(state, action) for action in actions)
                rows = state.observation_string(player).splitlines()[1:5]
                hands = view["position"]["state"]["hand"]
                assert set(hands[player]) - {"none"} == {
                    row[5] + rank for row in rows for rank in row[8:] if rank != " "
                }
                assert set(hands[1 - player]) == {None}
            moves.append(spell(state, action := rng.choice(actions)))
            state.apply_action(action)
        assert len(moves) > 30


def test_each_viewer_has_their_own_view():
    first, second = seen_by(0, AFTER_A_BET), seen_by(1, AFTER_A_BET)
    assert (first["position"]["state"]["card"], first["moves"]) == (["king", None], [])
    assert (second["position"]["state"]["card"], second["moves"]) == ([None, "jack"], ["fold", "call"])
    assert (first["history"], second["history"]) == (["deal(king)", "deal(?)", "bet"], ["deal(?)", "deal(jack)", "bet"])
    dealing = seen_by(1, KUHN | {"moves": ["deal(king)"]})
    assert (dealing["player"], dealing["moves"], dealing["probabilities"]) == ("chance", [], None)
    with pytest.raises(Invalid, match="players are 0 to 1"):
        seen_by(2, AFTER_A_BET)


def test_built_in_games_take_a_viewer_too():
    hands = [["AS", "2H"], ["KS", "3H"]]
    view = seen_by(0, game("tricks", ["AS"], position={"hands": hands}))
    assert view["position"] == {"hands": [["2H"], ["?", "?"]], "unseen": ["3H", "KS"], "player": 1}
    assert (view["moves"], seen_by(1, game("chess", ["e4"]))["history"]) == ([], ["e2e4"])


def disguises(problem, moves, rng):
    """Yield other histories that look the same to the mover, made by changing or swapping unseen moves."""
    mover = describe(problem | {"moves": moves})["player"]

    def views(history):
        return [seen_by(mover, problem | {"moves": history[:end]}) for end in range(len(history) + 1)]

    real = views(moves)
    unseen = [ply for ply, name in enumerate(real[-1]["history"]) if "?" in name]
    for _ in range(30 if unseen else 0):
        other, i, j = list(moves), rng.choice(unseen), rng.choice(unseen)
        other[i], other[j] = other[j], other[i]
        if rng.random() < 0.5:
            other[i] = rng.choice(describe(problem | {"moves": moves[:i]})["moves"])
        try:
            if other != moves and seen_by(mover, problem | {"moves": other}) == real[-1] and views(other) == real:
                yield other
        except Invalid:
            continue


@pytest.mark.parametrize(
    ("name", "plies"),
    [
        ("rock_paper_scissors", 1),
        ("leduc_poker", 4),
        ("goofspiel", 5),
        ("hearts", 66),
        ("crazy_eights", 30),
        ("battleship", 12),
    ],
)
def test_histories_that_look_alike_give_the_same_job(name, plies):
    problem, rng = (GALLERY | OTHERS)[name], random.Random(plies)
    moves = random_history(problem, rng, plies)
    other = next(disguises(problem, moves, rng))
    for algorithm, params in ("auto", {}), ("ismcts", {}), ("ismcts", {"level": 2}), ("average_over_deals", {}):
        jobs = [solve(problem | {"moves": each}, algorithm, params | {"top": 9}, nodes=700) for each in (moves, other)]
        for job in jobs:
            del job["stats"]["search_ms"], job["stats"]["load_ms"]
        assert jobs[0] == jobs[1] and jobs[0]["result"]["move"] in describe(problem | {"moves": moves})["moves"]


def test_a_review_judges_each_move_by_what_its_mover_saw():
    """Calling with the queen gains 3 against a jack and loses 1 against a king, but the caller could not know which."""
    games = [KUHN | {"moves": [f"deal({first})", "deal(queen)", "bet", "call"]} for first in ("jack", "king")]
    reviews = [solve(each, "review", nodes=20_000)["result"]["review"] for each in games]
    assert [review[1]["value"] for review in reviews] == pytest.approx([-1, -1], abs=0.05)
    assert reviews[0][0]["value"] < 0 < reviews[1][0]["value"]


def test_a_problem_that_is_ready_to_search_holds_nothing_hidden():
    problem = concealed(AFTER_A_BET)
    assert (problem.history, problem.origin) == ([], None)
    assert (
        problem.game.cells_and_player()[0]
        == concealed(KUHN | {"moves": ["deal(queen)", "deal(jack)", "bet"]}).game.cells_and_player()[0]
    )
    assert engine_game(AFTER_A_BET).history != []


@pytest.mark.parametrize("algorithm", ["mcts", "expectiminimax", "progressive_deepening", "alpha_beta", "self_play"])
def test_algorithms_that_would_see_everything_refuse(algorithm):
    place, detail = refusal(AFTER_A_BET, algorithm)
    assert place == "/algorithm" and "use ismcts" in detail


@pytest.mark.parametrize(
    ("changes", "pointer", "words"),
    [
        ({"visible": {"cards[p]": True}}, "/visible/cards[p]", "Did you mean 'card'"),
        ({"visible": {"card[p][q]": True}}, "/visible/card[p][q]", "at most 1"),
        ({"visible": {"card[2]": True}}, "/visible/card[2]", "names no cell"),
        ({"visible": {"card[player]": True}}, "/visible/card[player]", "taken"),
        ({"visible": {"card[0:1]": True}}, "/visible/card[0:1]", "new name or a constant"),
        ({"visible": {"card + 1": True}}, "/visible/card + 1", "Expected cells"),
        ({"visible": {"card[p]": "viewer == q"}}, "/visible/card[p]", "q"),
        ({"visible": {"card[p]": "random(2)"}}, "/visible/card[p]", "no function 'random'"),
        ({"actions": [{"name": "go", "seen_by": "veiwer"}]}, "/actions/0/seen_by", "viewer"),
        ({"guess": "shuffle(turns)"}, "/guess", "array"),
        ({"constants": {"viewer": 1}}, "", "need the name 'viewer'"),
        ({"visible": {}, "chance": [], "guess": "turns = 1"}, "/guess", "hide nothing"),
    ],
)
def test_bad_rules_name_their_place(changes, pointer, words):
    place, detail = objection(with_rules(KUHN, **changes))
    assert place == "/problem/rules" + pointer and words in detail


def test_a_condition_that_faults_names_its_place():
    place, detail = refusal(with_rules(AFTER_A_BET, visible={"card[p]": "paid[p + viewer] > 0"}))
    assert place == "/problem/rules/visible/card[p]" and "paid" in detail


def test_a_position_needs_a_guess_and_a_history_has_a_limit(monkeypatch):
    assert objection(KUHN | {"position": {"state": {"turns": 1}}})[0] == "/problem/position"
    monkeypatch.setattr(information, "MOST_CELLS_REMEMBERED", 18)
    assert refusal(AFTER_A_BET) == (
        "/problem/moves",
        "With a state of this size, at most 2 moves can be remembered. Use a guess.",
    )
