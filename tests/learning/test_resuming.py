from engine.learning.training.loop import CHECKPOINT_GAP_MS
from tests.running import until

CONNECT_FOUR = {"type": "game", "game": "connect_four"}


def test_learning_goes_on_from_its_checkpoint_when_the_worker_dies(parts):
    api, victim = parts.api(), parts.worker()
    job = api.submit({"problem": CONNECT_FOUR, "algorithm": "self_play", "budget": {"time_ms": 600_000}})

    def past_a_checkpoint():
        state = api.job(job)
        return state["stats"] and state["stats"]["search_ms"] > CHECKPOINT_GAP_MS + 2000 and state

    first_test = until(past_a_checkpoint)["stats"]["curve"][0]
    victim.kill()
    parts.worker()
    until(lambda: (state := api.job(job))["attempts"] == 2 and state["status"] == "running")
    api.post(f"/v1/jobs/{job['id']}/stop")
    job = api.finish(job)
    assert job["stats"]["curve"][0] == first_test and job["stats"]["search_ms"] > CHECKPOINT_GAP_MS
    assert api.get(f"/v1/models/{job['result']['model']}").json()["games"] == job["result"]["games"]
