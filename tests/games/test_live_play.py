"""Clocks, sessions, given moves and whole turns, as the depth-first searches have them."""

import dataclasses

import chess
import pytest

from engine.budget import Budget
from engine.games.live import time_manager
from engine.games.live.sessions import SessionStore
from engine.limits import Limits
from schemas import local
from service.catalogue import list_examples
from tests.games.positions import describe, engine_game, game
from tests.support import refusal, result, solve

PICKERS = ["minimax", "alpha_beta", "progressive_deepening", "expectiminimax"]
EXAMPLES = {example["name"]: example["request"]["problem"] for example in list_examples()["examples"]}


def after(problem, moves):
    return problem | {"moves": [*problem.get("moves", ()), *moves]}


# Given moves


@pytest.mark.parametrize("algorithm", PICKERS)
def test_each_given_move_has_its_own_line_and_proof(algorithm):
    found = result(game("connect_four", "12121"), algorithm, {"moves": ["7", 1, "g"], "top": 5}, depth=5)
    block, blunder = found["moves"]
    assert (block["move"], block["proven"], block["pv"]) == ("1", None, found["pv"]) and len(block["pv"]) > 2
    assert (blunder["pv"], blunder["proven"]) == (["7", "1"], {"result": "loss", "plies": 2})


def test_every_entry_agrees_with_a_search_of_its_own():
    problem = game("tic_tac_toe", ["a1", "b1"])
    entries = result(problem, params={"top": 9}, nodes=10**6)["moves"]
    assert len(entries) == 7
    for entry in entries:
        reply = result(after(problem, [entry["move"]]), "minimax", nodes=10**6)
        assert entry["value"] == -reply["value"] == describe(after(problem, entry["pv"]))["payoffs"][0]
        assert entry["proven"]["plies"] == (reply["proven"]["plies"] and reply["proven"]["plies"] + 1)


@pytest.mark.parametrize("algorithm", PICKERS)
@pytest.mark.parametrize("nodes", [1, 500])
def test_a_win_that_was_not_asked_about_is_not_played(algorithm, nodes):
    level = {"level": 2} if algorithm in PICKERS[2:] else {}
    assert result(game("connect_four", "121212"), algorithm, {"moves": ["2", "5"]} | level, nodes=nodes)["move"] in "25"


@pytest.mark.parametrize(
    ("moves", "pointer"), [([], ""), ("e4", ""), (["e4"] * 1001, ""), (["e4", "e5"], "/1"), ([None], "/0")]
)
def test_bad_given_moves_are_refused(moves, pointer):
    assert refusal(game("chess"), params={"moves": moves})[0] == f"/params/moves{pointer}"


def test_a_list_too_long_for_the_time_is_cut_with_a_warning():
    wide = {"type": "game", "tree": [index % 977 / 1000 for index in range(50_000)]}
    job = solve(wide, "alpha_beta", {"top": 10**9}, time_ms=100)
    assert len(job["result"]["moves"]) < 10_000 and job["warnings"]
    values = [entry["value"] for entry in result(wide, "alpha_beta", {"top": 600}, nodes=10**6)["moves"]]
    assert values == sorted(wide["tree"], reverse=True)[:600]


# Whole turns


@pytest.mark.parametrize("nodes", [1, 3_000])
def test_a_turn_ends_just_when_another_is_to_move(nodes):
    problem, longest = EXAMPLES["dots_and_boxes"] | {"moves": []}, 0
    while (mover := describe(problem)["player"]) is not None:
        found = result(problem, "progressive_deepening", {"whole_turn": True}, nodes=nodes)
        turn = found["turn"]
        assert turn[0] == found["move"] and found["pv"][: len(turn)] == turn
        players = [describe(after(problem, turn[:count]))["player"] for count in range(1, len(turn) + 1)]
        assert players[:-1] == [mover] * (len(turn) - 1) and players[-1] != mover
        problem, longest = after(problem, turn), max(longest, len(turn))
    assert longest > 1


def test_a_turn_of_one_move_has_the_whole_budget():
    whole = result(game("chess"), params={"whole_turn": True}, nodes=2_000)
    assert whole.pop("turn") == [whole["move"]] and whole == result(game("chess"), nodes=2_000)


# Clocks


@pytest.mark.parametrize(("clock", "increment", "control"), [(60_000, 0, None), (1_000, 50, None), (5_000, 0, 40)])
def test_a_player_who_always_takes_the_most_keeps_the_clock(clock, increment, control):
    left = clock
    for move in range(40):
        limits = Limits(clock_ms=left, increment_ms=increment, moves_to_go=control and control - move)
        left -= time_manager.maximum_ms(limits) + time_manager.OVERHEAD_MS
        assert left > 0
        left += increment
    assert left < (clock + time_manager.RESERVE_MS) / 2  # It did use most of what lies beyond the reserve.


def test_a_slow_network_leaves_a_reserve_on_the_clock():
    left = 3_000
    for _ in range(200):
        left += 30 - 25 - max(1, int(time_manager.optimum_ms(Limits(clock_ms=left, increment_ms=30))))
    assert 300 < left < 600


def test_an_unsure_search_plans_for_longer():
    def planned(*iterations):
        manager = time_manager.TimeManager(Budget(Limits(10**9, clock_ms=10**9)))
        assert not any(manager.should_stop(move, value) for move, value in iterations)
        return manager.planned_ms()

    stable = planned((1, 0.1), (1, 0.1), (1, 0.1))
    assert planned((1, 0.1), (2, 0.1), (1, 0.1)) > 2 * stable < planned((1, 0.1), (1, 0.1), (1, -0.2)) + 1


def test_a_clock_sets_the_limit_and_a_forced_move_is_not_searched():
    job = solve(game("chess"), clock_ms=500, increment_ms=10)
    assert job["budget"]["time_ms"] <= 200 and job["stats"]["stop_reason"] == "time"
    forced = solve(game("chess", ["e4", "f5", "Qh5+"]), clock_ms=10**8)
    assert (forced["result"]["move"], forced["warnings"]) == ("g7g6", []) and forced["stats"]["nodes"] <= 100


def test_a_clock_that_cannot_be_used_is_refused():
    assert refusal(game("chess"), increment_ms=5)[0] == "/budget/increment_ms"
    assert refusal(EXAMPLES["sudoku"], clock_ms=5)[0] == "/budget/clock_ms"


# Sessions


def ask(problem, session, params=None, **budget):
    return local.solve({"problem": problem, "params": params or {}, "budget": budget, "session": session})


def test_a_session_goes_on_only_from_the_same_game_and_settings():
    def reused(first, then, params=None, session="one"):
        ask(first, "one", nodes=3_000)
        return ask(then, session, params, nodes=100)["stats"]["reused"]

    start = game("chess", ["e4"])
    assert reused(start, game("chess", ["e2e4", "e5"])) > 100 < reused(start, start)
    assert reused(start, start, session="two") == reused(start, game("chess", ["d4", "d5"])) == 0
    assert (
        reused(start, start, {"weights": {"pawn": 300}})
        == reused(start, start | {"options": {"draws": "claimed"}})
        == 0
    )


def test_a_session_saves_work_and_changes_no_proof():
    problem = game("connect_four", "4444433322")
    later = after(problem, ask(problem, "proofs", nodes=10**8)["result"]["pv"][:2])
    warm, cold = ask(later, "proofs", nodes=10**8), solve(later, nodes=10**8)
    assert warm["result"]["proven"] == cold["result"]["proven"] is not None
    assert warm["stats"]["nodes"] < cold["stats"]["nodes"] / 2


def test_a_kept_table_counts_against_the_next_budget():
    ask(game("chess"), "large", nodes=100_000)
    assert ask(game("chess"), "large", nodes=100)["stats"]["reused"] > 5_000
    assert ask(game("chess"), "large", nodes=100, memory_mb=1)["stats"]["reused"] < 1_000  # The solver's small table.


def test_the_least_recently_used_session_is_forgotten():
    store, problems = SessionStore(max_bytes=3 << 20), [engine_game(game("chess")) for _ in range(5)]
    for index, problem in enumerate(problems):
        problem.session = str(index)
        store.keep(problem, (), index, 4 << 20 if index == 4 else 1 << 20)
    assert [kept and kept.value for kept in (store.take(problem, ()) for problem in problems)] == [None, 1, 2, 3, None]
    assert store.nbytes == 0


def test_a_part_of_a_budget_is_counted_and_capped():
    budget = Budget(Limits(60_000, nodes=100))
    for wanted, granted in (70, 70), (70, 30):
        with budget.part(dataclasses.replace(budget.limits, nodes=wanted)) as part:
            assert not part.spend_many(1_000) and part.nodes == granted
    assert budget.nodes == 100 and not budget.ended() and not budget.spend_many(1)


# Progress


@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "8/8/8/4k3/8/8/8/KR6 w - - 0 1"])
@pytest.mark.parametrize("level", [1, 5])
def test_a_player_far_ahead_ends_the_game_at_any_level(fen, level):
    board, moves = chess.Board(fen), []
    while not board.is_game_over(claim_draw=True):
        params = {"level": level if board.turn else 7}
        moves.append(result(game("chess", moves, position=fen), params=params, seed=len(moves), nodes=10**6)["move"])
        board.push_uci(moves[-1])
    assert board.result() == "1-0"
