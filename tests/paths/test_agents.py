"""Agents whose memory is in Redis, and their routes."""

import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import pytest

from engine.paths.algorithms.online import Percept
from tests.paths.test_graphs import graph
from tests.running import answer, problem_document
from tests.support import result
from workers.store.agents import Agents, WrongStep
from workers.store.connection import NewerFormat

ALGORITHMS = ["online_dfs", "lrta_star"]


def explore(agents, algorithm, world, start, goal):
    """Return the last status and the walk. An action is the name of the state that it leads to."""
    id, walk = agents.create(algorithm)["id"], [start]
    for step in range(20_000):
        here = walk[-1]
        reply = agents.step(id, step, Percept(str(here), list(world[here]), here == goal, 1.0, 0.0))
        if reply["status"] != "exploring":
            return reply["status"], walk
        walk.append(reply["action"])
    raise AssertionError("The agent is still walking.")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_stored_agent_walks_as_a_job_does_and_one_way_streets_end_in_exhausted(store, algorithm):
    statuses = set()
    for seed in range(15):
        world = nx.gnm_random_graph(10, 22, seed, directed=True)
        status, walk = explore(Agents(store, "ann", 60), algorithm, world, 0, 9)
        problem = graph(list(world.edges), 0, 9, directed=True, nodes=list(world))
        assert walk == result(problem, algorithm, {"trace": True}, nodes=10**5)["trace"]
        if status == "exhausted":
            within_reach = nx.descendants(world, walk[-1]) | {walk[-1]}
            assert set(world.edges(within_reach)) <= set(nx.utils.pairwise(walk)) and 9 not in within_reach
        statuses.add(status)
    assert statuses == {"arrived", "exhausted"}


def test_an_agent_finds_its_way_round_a_long_one_way_ring(store):
    world = nx.cycle_graph(100, nx.DiGraph)
    world.add_edge(90, "goal")
    status, walk = explore(Agents(store, "ann", 60), "online_dfs", world, 0, "goal")
    assert (status, len(walk)) == ("arrived", 192)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_world_that_changes_at_random_gets_only_actions_that_it_offered(store, rng, algorithm):
    agents = Agents(store, "ann", 60)
    id = agents.create(algorithm)["id"]
    for step in range(400):
        state = rng.randrange(4)
        actions = rng.sample("NESW", rng.randrange(5)) if rng.random() < 0.1 else list("NESW"[state:])
        reply = agents.step(id, step, Percept(str(state), actions, rng.random() < 0.03, rng.choice([0, 1]), 0.0))
        assert reply["action"] in (actions if reply["status"] == "exploring" else [None])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_step_reads_and_writes_no_more_as_the_map_grows(store, algorithm):
    agents, traffic = Agents(store, "ann", 60), []
    id = agents.create(algorithm)["id"]
    for step in range(400):
        if step % 100 == 0:
            stats = store.redis.info("stats")
            traffic.append(stats["total_net_input_bytes"] + stats["total_net_output_bytes"])
        agents.step(id, step, Percept(str(step), ["on", "back"], False, 1.0, 0.0))
    assert traffic[3] - traffic[2] < 1.1 * (traffic[1] - traffic[0])


def test_a_step_sent_many_times_at_once_is_taken_once(store):
    agents = Agents(store, "ann", 60)
    id = agents.create("online_dfs")["id"]
    with ThreadPoolExecutor(6) as threads:
        for step in range(12):
            percept = Percept("wall", list(range(20)), False, 1.0, 0.0)
            replies = threads.map(agents.step, [id] * 6, [step] * 6, [percept] * 6)
            assert [reply["action"] for reply in replies] == [step] * 6
    with pytest.raises(WrongStep):
        agents.step(id, 10, percept)


def test_an_agent_is_its_owners_and_expires_when_idle(store):
    ann, bob, percept = Agents(store, "ann", 500), Agents(store, "bob", 500), Percept("a", ["N"], False, 1.0, 0.0)
    id = ann.create("lrta_star")["id"]
    assert (bob.describe(id), bob.step(id, 0, percept), bob.delete(id)) == (None, None, False)
    (key,) = store.redis.keys()
    assert 0 < store.redis.ttl(key) <= 500
    store.redis.expire(key, 100)
    ann.step(id, 0, percept)
    assert store.redis.ttl(key) > 100

    store.redis.hset(key, "head", store.redis.hget(key, "head").replace(b'"format":', b'"format":9'))
    with pytest.raises(NewerFormat):
        ann.describe(id)


def test_the_routes(service):
    created = service.post("/v1/agents", {"algorithm": "lrta_star"})
    path = created.headers["Location"]
    assert path == f"/v1/agents/{answer(created, 201)['id']}"
    first = {"step": 0, "state": "a\x00", "actions": [7, "E"]}
    for _ in range(2):
        assert answer(service.post(f"{path}/steps", first)) == {"action": 7, "status": "exploring"}
    assert "next step is 1" in problem_document(service.post(f"{path}/steps", first | {"step": 2}), 409)["detail"]
    for field, bad in {"state": True, "actions": ["N", "N"], "cost": -1, "estimate": "far", "gaol": 1}.items():
        refused = problem_document(service.post(f"{path}/steps", first | {"step": 1, field: bad}), 422)
        assert refused["errors"][0]["pointer"].startswith(f"/{field}")
    assert answer(service.post(f"{path}/steps", {"step": 1, "state": [1, 2], "goal": True}))["status"] == "arrived"

    agent = answer(service.get(path))
    assert (agent["status"], agent["next_step"], agent["states"], agent["untried"]) == ("arrived", 2, 2, 1)
    assert service.delete(path).status_code == 204
    for reply in service.get(path), service.delete(path), service.post(f"{path}/steps", first):
        problem_document(reply, 404)
    problem_document(service.post("/v1/agents", {"algorithm": "a_star"}), 422)


def test_the_example_client(service, capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples/maze_walker.py")["walk"](service.url)
    assert "arrived" in capsys.readouterr().out


def test_a_new_agent_has_no_latest_step_to_repeat(store):
    agents = Agents(store, "ann", 60)
    with pytest.raises(WrongStep):
        agents.step(agents.create("online_dfs")["id"], -1, Percept("a", ["N"], False, 1.0, 0.0))
