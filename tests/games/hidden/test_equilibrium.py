"""cfr, against known equilibria and OpenSpiel's best responses, and play from its strategies."""

import random
import statistics

import numpy as np
import pytest

from engine.errors import Invalid
from engine.learning import cfr
from engine.learning.archive import pack, unpack
from engine.learning.model_file import read_model
from schemas.library import MemoryLibrary
from tests.games.hidden.games import GALLERY, concealed, random_history, urn, with_rules
from tests.games.hidden.test_observations import PEERS, decisions
from tests.games.positions import describe, game
from tests.learning.test_learners import CheckpointingLibrary
from tests.support import refusal, result, solve

KUHN, LEDUC = GALLERY["kuhn_poker"], GALLERY["leduc_poker"]
BLUFFING = KUHN | {"moves": ["deal(king)", "deal(jack)", "check"]}


@pytest.fixture
def library():
    return MemoryLibrary()


@pytest.mark.parametrize(
    ("name", "params", "nodes", "most"),
    [
        ("kuhn_poker", {}, 3_000, 2e-4),
        ("leduc_poker", {}, 1_000, 3e-4),
        ("kuhn_poker", {"sampling": True}, 100_000, 5e-3),
        ("leduc_poker", {"sampling": True}, 100_000, 0.08),
    ],
)
def test_open_spiel_finds_the_strategy_as_exploitable_as_we_say(library, name, params, nodes, most):
    pyspiel = pytest.importorskip("pyspiel")
    found = result(GALLERY[name], "cfr", params, library=library, nodes=nodes)
    strategy, peer, table = read_model(library.models[found["model"]]).strategy, pyspiel.load_game(name), {}
    for state, moves in decisions(peer.new_initial_state(), PEERS[name][1]):
        if (text := state.information_state_string()) not in table:
            actions, key = state.legal_actions(), concealed(GALLERY[name] | {"moves": moves}).information_set.key()
            chances, _ = strategy.at(key, len(actions)) or ([1 / len(actions)] * len(actions), None)
            table[text] = list(zip(actions, chances, strict=True))
    policy = pyspiel.TabularPolicy(table)
    assert found["exploitability"] == pytest.approx(pyspiel.exploitability(peer, policy), abs=1e-6)
    assert found["value"] == pytest.approx(
        pyspiel.expected_returns(peer.new_initial_state(), policy, -1, True)[0], abs=1e-6
    )
    assert found["exploitability"] < most


def test_the_curve_falls_and_the_value_is_kuhns():
    job = solve(KUHN, "cfr", nodes=5_000)
    curve = job["stats"]["curve"]
    assert [point["iterations"] for point in curve] == [*(2**power for power in range(13)), 5_000]
    assert curve[-1]["exploitability"] < curve[5]["exploitability"] / 50
    assert job["result"]["value"] == pytest.approx(-1 / 18, abs=1e-4) and job["warnings"] == []


def test_moves_are_drawn_from_the_strategy(library):
    """With the jack, after a check, Kuhn's second player bluffs a third of the time, and loses 1 either way."""
    params = {"model": result(KUHN, "cfr", library=library, nodes=5_000)["model"]}
    jobs = [solve(BLUFFING, params=params, seed=seed, library=library) for seed in range(300)]
    assert statistics.mean(job["result"]["move"] == "bet" for job in jobs) == pytest.approx(1 / 3, abs=0.08)
    entries = {entry["move"]: (entry["probability"], entry["value"]) for entry in jobs[0]["result"]["moves"]}
    assert entries == {"check": pytest.approx((2 / 3, -1), abs=2e-3), "bet": pytest.approx((1 / 3, -1), abs=2e-3)}
    assert result(BLUFFING, params=params | {"moves": ["bet"]}, library=library)["moves"][0]["probability"] == 1
    assert refusal(LEDUC | {"moves": ["deal(J1)", "deal(K1)"]}, params=params, library=library)[0] == "/params/model"
    shown = with_rules(BLUFFING, visible={"card[p]": "viewer <= p"})
    assert "another game" in refusal(shown, params=params, library=library)[1]


def test_auto_solves_a_small_game_and_searches_a_large_one(library):
    job = solve(GALLERY["rock_paper_scissors"] | {"moves": ["show(rock)"]}, library=library)
    assert (job["algorithm"], job["stats"]["stop_reason"], library.models) == ("equilibrium", "completed", {})
    assert [entry["probability"] for entry in job["result"]["moves"]] == pytest.approx([1 / 3] * 3, abs=1e-4)
    calling = KUHN | {"moves": ["deal(jack)", "deal(king)", "bet"]}
    folds = [
        {entry["move"]: entry["probability"] for entry in result(calling, params={"level": level}, nodes=500)["moves"]}[
            "fold"
        ]
        for level in (1, 5, 10)
    ]
    assert folds == pytest.approx([0.375, 0.075, 0], abs=1e-3)
    eights = GALLERY["crazy_eights"] | {"moves": random_history(GALLERY["crazy_eights"], random.Random(1), 15)}
    assert solve(eights, nodes=300)["algorithm"] == "ismcts"


def test_a_large_game_is_sampled_within_its_memory_and_searched_where_the_strategy_never_came(library):
    hearts = GALLERY["hearts"]
    job = solve(hearts, "cfr", library=library, nodes=150, memory_mb=1)
    assert (job["stats"]["method"], job["result"]["exploitability"]) == ("outcome sampling", None)
    assert len(job["warnings"]) == 2 and len(library.models[job["result"]["model"]]) < 100_000
    assert -9 < job["result"]["value"] < -4.5
    later = hearts | {"moves": random_history(hearts, random.Random(3), 56)}
    played = solve(later, params={"model": job["result"]["model"]}, library=library, nodes=200)
    assert "never came" in played["warnings"][0] and played["result"]["moves"][0]["probability"] == 1
    assert sorted(entry["move"] for entry in played["result"]["moves"]) == sorted(describe(later)["moves"])


def test_outcome_sampling_converges(monkeypatch):
    monkeypatch.setattr("engine.games.equilibrium.solver.MOST_LINES_SAMPLED_EXTERNALLY", 0)
    job = solve(KUHN, "cfr", {"sampling": True}, nodes=200_000)
    assert job["stats"]["method"] == "outcome sampling" and job["result"]["exploitability"] < 0.01


@pytest.mark.parametrize("params", [{}, {"sampling": True}])
def test_one_player_learns_to_follow_the_signal(params):
    assert result(urn(4), "cfr", params, nodes=5_000)["value"] == pytest.approx(0.8, abs=0.005)


def test_three_players_come_to_an_equilibrium_with_a_warning():
    """Player 0 likes heads, player 1 likes to match player 0, and player 2 to differ from player 1."""
    rules = {"players": 3, "state": {"coin": [-1, -1, -1]}, "visible": {"coin[p]": "viewer == p"}}
    rules["actions"] = [{"name": "show", "params": {"c": [0, 1]}, "seen_by": False, "do": "coin[player] = c"}]
    rules["end"] = [{"when": "coin[2] >= 0", "payoffs": ["coin[0] / 2", "coin[0] == coin[1]", "-(coin[1] == coin[2])"]}]
    job = solve({"type": "game", "rules": rules}, "cfr", nodes=1)
    assert job["stats"]["curve"][0]["exploitability"] > 0.01 and "two players" in job["warnings"][0]
    found = result({"type": "game", "rules": rules}, "cfr", nodes=500)
    assert (found["value"], found["exploitability"]) == pytest.approx((0.5, 0), abs=1e-5)


def test_a_job_goes_on_from_its_checkpoint(monkeypatch):
    library = CheckpointingLibrary()
    whole = result(LEDUC, "cfr", nodes=300)
    monkeypatch.setattr(cfr, "CHECKPOINT_GAP_MS", 0)
    monkeypatch.setattr(cfr, "CHECKPOINT_SHARE", 0)
    solve(LEDUC, "cfr", library=library, nodes=100)
    job = solve(LEDUC, "cfr", library=library, nodes=300, seed=2)
    assert job["result"] == whole and [point["iterations"] for point in job["stats"]["curve"]][-3:] == [128, 256, 300]
    monkeypatch.setattr(cfr, "CHECKPOINT_GAP_MS", 10**9)
    assert solve(LEDUC, "cfr", library=library, nodes=10)["result"]["iterations"] > 100


def test_the_keys_of_stored_strategies_never_change():
    assert concealed(BLUFFING).information_set.key() == 2208694213397306943


@pytest.mark.parametrize(
    "damage",
    [
        {"counts": np.zeros(12, np.int32)},
        {"probabilities": np.ones(24, np.float32)},
        {"values": np.full(24, np.nan, np.float32)},
        {"keys": np.zeros(3, np.uint64)},
    ],
)
def test_a_damaged_strategy_is_refused(library, damage):
    file = library.models.get(result(KUHN, "cfr", library=library, nodes=10)["model"])
    with pytest.raises(Invalid, match="damaged"):
        read_model(pack(unpack(file) | damage))


def test_what_cfr_cannot_do_is_refused():
    assert "from its opening" in refusal(BLUFFING, "cfr")[1]
    assert "hidden information" in refusal(game("chess"), "cfr")[1]
    assert "Chance is to move" in refusal(KUHN)[1]
