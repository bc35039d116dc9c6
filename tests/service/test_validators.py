"""Who gets a validator, and the store of prepared things that validators and workers share."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from service.validation.shares import FairShares, Ticket
from tests.running import Caller, answer, serving
from workers.store import blobs
from workers.store.connection import RedisStore
from workers.store.prepared import RedisTier


def start(shares, *tickets):
    """Return those that may start, in their order."""
    shares.waiting += tickets
    started = []
    while ticket := shares.next():
        shares.waiting.remove(ticket)
        shares.running.append(ticket)
        started.append(ticket)
    return started


def test_quick_checks_never_wait_for_slow_ones():
    shares = FairShares(most_slow=3, several_owners=False)
    assert len(start(shares, *(Ticket("shop", slow=True) for _ in range(9)))) == 3
    [quick] = start(shares, Ticket("shop", slow=False))
    assert not shares.may_do_slow_work(quick) and shares.validators_wanted() == 4


def test_one_owner_cannot_take_every_place():
    shares = FairShares(most_slow=3, several_owners=True)
    assert len(start(shares, *(Ticket("bulk", slow) for slow in [True] * 9 + [False] * 9))) == 4
    [game] = start(shares, Ticket("game", slow=False))
    assert shares.may_do_slow_work(game)


def test_a_batch_makes_way_for_an_owner_who_has_nothing():
    shares = FairShares(most_slow=3, several_owners=True)
    first, _, other = start(shares, Ticket("bulk", True), Ticket("bulk", True)) + start(shares, Ticket("shop", True))
    assert start(shares, Ticket("bulk", True), game := Ticket("game", True)) == []
    assert shares.may_do_slow_work(other) and not shares.may_do_slow_work(first)
    shares.running.remove(first)
    assert start(shares) == [game]


def objective(number):
    return {"type": "optimize", "variables": {"x": {"min": 0, "max": 99}}, "minimize": f"abs(x - {number})"}


def test_checks_that_must_wait_to_compile_all_pass_and_share_their_code(tmp_path, store):
    with serving(tmp_path, DEEPEN_CHECKERS="1", DEEPEN_REDIS_URL=store.url) as service, ThreadPoolExecutor(4) as pool:
        jobs = pool.map(lambda number: Caller(service.port).run({"problem": objective(number)}), range(4))
        assert [job["result"]["solution"]["x"] for job in jobs] == list(range(4))
        answer(service.post("/v1/jobs", {"problem": objective(4) | {"minimize": "y"}}), 422)


def test_the_shared_tier_forgets_what_has_gone_unused_for_longest(store):
    tier, contents = RedisTier(store, 5 << 20), {name: os.urandom(2 << 20) for name in "abc"}
    tier.write("a", b"replaced")
    for name in "ab":
        tier.write(name, contents[name])
    assert tier.read("a") == contents["a"]
    tier.write("c", contents["c"])
    tier.write("too large", bytes(6 << 20))
    assert [tier.read(name) for name in "abc"] == [contents["a"], None, contents["c"]]
    assert tier.has("c") and not tier.has("b") and not tier.has("too large")


def test_prepared_things_make_room_for_callers_when_redis_is_full(store):
    tier = RedisTier(store, 64 << 20)
    tier.write("a", os.urandom(8 << 20))
    store.redis.config_set("maxmemory", store.redis.info("memory")["used_memory"] - (1 << 20))
    try:
        assert blobs.upload(store, b"a request") and not tier.has("a")
        with pytest.raises(redis.OutOfMemoryError):
            blobs.upload(store, bytes(32 << 20))
    finally:
        store.redis.config_set("maxmemory", 0)


def test_one_holder_at_a_time_may_prepare_a_thing_and_a_lost_redis_is_a_miss(store):
    tier = RedisTier(store, 1 << 20)
    assert [tier.claim("a", holder, 60) for holder in ("one", "two", "one")] == [True, False, True]
    lost = RedisTier(RedisStore("unix:///nonexistent/redis.sock"), 1 << 20)
    lost.write("a", b"content")
    assert (lost.read("a"), lost.has("a"), lost.claim("a", "one", 1)) == (None, False, False)
