import email.utils
import time
import uuid

import numpy as np
import pytest

from deepen_client import Client, Error, Timeout, Unreachable
from deepen_client import client as client_module
from tests.clients.relay import relaying
from tests.running import TINY, busy, free_port

TIC_TAC_TOE = {"type": "game", "game": "tic_tac_toe"}


@pytest.fixture
def client(service):
    with Client(service.url) as client:
        yield client


@pytest.fixture
def relay(service):
    with relaying(service.url) as relay:
        yield relay


def test_a_job_has_every_field_of_the_answer(client):
    job = client.solve(TINY, algorithm="a_star", seed=5, metadata={"order": 7})
    assert (job.done, job.result["path"], job.seed, job.metadata) == (True, ["a", "b"], 5, {"order": 7})
    assert {name: getattr(job, name) for name in job.document} == job.document
    assert client.job(job.id) == job
    client.delete(job)
    with pytest.raises(Error) as caught:
        client.job(job)
    assert caught.value.status == 404


def test_a_refusal_names_the_place(client):
    with pytest.raises(Error, match="^/problem/goal: .*nowhere") as caught:
        client.submit(TINY | {"goal": "nowhere"})
    assert (caught.value.status, caught.value.errors[0]["pointer"]) == (422, "/problem/goal")


def test_a_long_job_is_followed_waited_for_and_stopped(client):
    job = client.submit(**busy(600_000))
    assert next(seen for seen in client.follow(job) if seen.result).status == "running"
    with pytest.raises(Timeout) as caught:
        client.wait(job, timeout=0.05)
    stopped = client.stop(caught.value.id)
    assert stopped.stats["stop_reason"] == "stopped" and stopped.result["move"]
    assert list(client.follow(job)) == [stopped]


def test_solving_outlasts_a_long_poll(client, monkeypatch):
    monkeypatch.setattr(client_module, "LONG_POLL_S", 0.05)
    assert client.solve(**busy(300)).status == "succeeded"


def test_batches_stored_problems_and_pages(client, monkeypatch):
    ref = client.store_problem({"type": "graph", "edges": np.array([[1, 2, 5], [2, 3, 7]])})
    assert client.problem(ref)["edges"] == [[1, 2, 5], [2, 3, 7]]
    requests = [{"problem": {"ref": ref, "start": 1, "goal": goal}} for goal in (3, 2, 1)]
    assert [job.result["cost"] for job in client.solve_batch(requests).jobs] == [12, 5, 0]
    batch = client.wait_batch(client.submit_batch(requests))
    assert batch.done and client.batch(batch.id) == batch

    monkeypatch.setattr(client_module, "PAGE_SIZE", 2)
    newest = [job.id for job, _ in zip(client.jobs("succeeded"), range(3), strict=False)]
    assert set(newest) == {job.id for job in batch.jobs}
    client.delete_problem(ref)
    with pytest.raises(Error, match="/problem/ref"):
        client.solve(**requests[0])


def test_positions_and_listings(client):
    position = client.position(TIC_TAC_TOE | {"moves": ["b2"]})
    assert (position.player, len(position.moves), position.payoffs) == (1, 8, None)
    record = {"type": "game", "game": "chess", "record": "1. e4 e5 *"}
    assert client.position(record, expand_record=True).problem["moves"] == ["e2e4", "e7e5"]
    for listing, name in (client.algorithms, "a_star"), (client.games, "go"), (client.examples, "romania"):
        assert name in [entry["name"] for entry in listing()]


def test_an_agent_walks_a_corridor(client):
    agent, place = client.create_agent("lrta_star"), 0
    while (step := agent.step(place, ["back", "on"] if place else ["on"], goal=place == 3)).status == "exploring":
        place += 1 if step.action == "on" else -1
    assert (step.status, place) == ("arrived", 3) and agent.describe()["id"] == agent.id
    agent.delete()


def test_a_model_survives_download_and_upload(client):
    model = client.solve(TIC_TAC_TOE, algorithm="self_play", budget={"nodes": 1}).result["model"]
    file = client.download_model(model)
    client.delete_model(model)
    assert model not in [entry["id"] for entry in client.models()]
    assert client.upload_model(file) == model == client.model(model)["id"]


def test_a_job_whose_answer_was_lost_runs_once(client, relay):
    relay.mishaps += ["lose", (502, {})]
    mark = {"mark": uuid.uuid4().hex}
    job = Client(relay.url).solve(TINY, metadata=mark)
    assert len(relay.calls) == 3
    assert [other.id for other in client.jobs() if other.metadata == mark] == [job.id]


def test_a_delete_whose_answer_was_lost_succeeds(client, relay):
    relay.mishaps.append("lose")
    Client(relay.url).delete(client.solve(TINY))
    assert [call.method for call in relay.calls] == ["DELETE"] * 2


@pytest.mark.parametrize("spell", [lambda: "1", lambda: email.utils.formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_honoured(relay, spell):
    began = time.monotonic()
    relay.mishaps.append((429, {"Retry-After": spell()}))
    Client(relay.url).algorithms()
    assert relay.calls[1].at - began >= 0.95


def test_retries_end(relay):
    relay.mishaps += [(503, {})] * 2 + [(500, {})]
    for status, calls in (503, 2), (500, 3):
        with pytest.raises(Error, match=str(status)):
            Client(relay.url, retries=1).algorithms()
        assert len(relay.calls) == calls
    with pytest.raises(Unreachable, match="refused"):
        Client(f"127.0.0.1:{free_port()}", retries=0).algorithms()


def test_a_stream_cut_inside_an_event_is_taken_up_again(client, relay):
    relay.mishaps.append("cut")
    job = client.solve(TINY)
    assert list(Client(relay.url).follow(job)) == [job]


def test_a_large_body_is_compressed_and_a_key_is_sent(relay):
    edges = [[f"town {index}", f"town {index + 1}", 1] for index in range(5000)]
    job = Client(relay.url, "secret").solve(TINY | {"edges": edges, "start": "town 0", "goal": "town 5000"})
    assert job.result["cost"] == 5000 and relay.calls[0].size < len(str(edges)) / 4
    assert relay.calls[0].headers["Authorization"] == "Bearer secret"
