"""The store of prepared things. Each `PreparedStore` here stands for one process."""

import os
from types import SimpleNamespace

import numpy as np
import pytest

from engine.prepared import Codec
from engine.prepared.store import PreparedStore

MB = 1 << 20
PARTS = Codec(dict, dict)
KEY = ("thing", "abc")
THING = {"table": np.arange(12).reshape(3, 4), "code": b"\x00\xff", "names": ["a", [1, 2]], "unit": 0.1}


class DictTier(dict):
    read, write, has = dict.get, dict.__setitem__, dict.__contains__

    def __init__(self):
        self.holders = {}

    def claim(self, address, holder, seconds):
        return self.holders.setdefault(address, holder) == holder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPEN_CACHE_DIR", str(tmp_path))
    return tmp_path / "prepared"


def process(shared=None, **limits):
    store = PreparedStore()
    store.serve(DictTier() if shared is None else shared, **limits)
    return store


def test_the_least_recently_used_entry_goes_first():
    store = process(memory_bytes=3 * MB)
    for name in "abcad":
        store.get(("thing", name), lambda: SimpleNamespace(nbytes=MB))
    assert [name for name in "abcd" if ("thing", name) in store] == ["a", "c", "d"]


def test_what_an_entry_gains_counts_even_if_it_is_never_asked_for_again():
    """Maps that were each queried once kept their landmarks without limit."""
    store = process(memory_bytes=25 * MB)
    for n in range(10):
        store.get(("thing", n), lambda: SimpleNamespace(nbytes=MB)).nbytes = 10 * MB
    assert [n for n in range(10) if ("thing", n) in store] == [7, 8, 9]


def test_the_parts_of_one_problem_do_not_push_each_other_out():
    store = process(memory_bytes=MB)
    for key in ("graph", "old"), ("graph", "new"), ("landmarks", "new"):
        store.get(key, lambda: SimpleNamespace(nbytes=MB))
    assert ("graph", "new") in store and ("graph", "old") not in store


def test_a_thing_is_made_once_for_every_process_and_machine(tmp_path, monkeypatch):
    shared = DictTier()
    process(shared).get(KEY, lambda: THING, PARTS)
    np.testing.assert_equal(process().find(KEY, PARTS), THING)
    monkeypatch.setenv("DEEPEN_CACHE_DIR", str(tmp_path / "another machine"))
    assert not process().has(KEY, PARTS) and process(shared).has(KEY, PARTS)
    np.testing.assert_equal(process(shared).find(KEY, PARTS), THING)
    assert process().has(KEY, PARTS) and not process(shared).has(KEY, Codec(dict, dict, version=2))


def test_outside_a_service_only_local_things_reach_the_disk(folder):
    PreparedStore().put(KEY, THING, PARTS)
    assert not folder.exists()
    PreparedStore().put(KEY, THING, local := Codec(dict, dict, local=True))
    assert PreparedStore().has(KEY, local)


def test_damage_is_a_miss_or_harmless(folder):
    process().put(KEY, THING, PARTS)
    (file,) = folder.iterdir()
    good = file.read_bytes()
    flipped = [good[:at] + bytes([good[at] ^ 0x41]) + good[at + 1 :] for at in range(len(good))]
    for bad in [b"", good[:300], bytes(len(good)), *flipped]:
        file.write_bytes(bad)
        np.testing.assert_equal(process().find(KEY, PARTS) or THING, THING)
    file.write_bytes(good[:300])
    process().get(KEY, lambda: THING, PARTS)
    assert process().find(KEY, PARTS)


def test_a_folder_that_cannot_be_written_is_no_obstacle(folder):
    folder.touch()
    assert process().get(KEY, lambda: THING, PARTS) is THING


def test_the_disk_keeps_what_was_used_last_within_its_limit(folder):
    store = process(disk_bytes=4 * MB)
    for n in range(10):
        store.share(("thing", n), {"code": bytes(MB)}, PARTS)
        for file in folder.iterdir():  # A file system's clock may be coarse.
            os.utime(file, (file.stat().st_mtime - 10,) * 2)
        assert process().find(("thing", 0), PARTS)
    assert [n for n in range(10) if process().has(("thing", n), PARTS)] == [0, 8, 9]


def test_one_process_prepares_in_the_background_for_all():
    shared = DictTier()
    first, second = process(shared), process(shared)
    for store in first, second:
        store.prepare_later(KEY, PARTS, "copy:copy", lambda: THING)
    assert second.background.thread is None
    first.background.thread.join()
    assert len(shared) == 1
    np.testing.assert_equal(second.find(KEY, PARTS), THING)


def test_a_failure_in_the_background_is_not_repeated_at_once():
    store = process()
    store.prepare_later(KEY, PARTS, "math:sqrt", dict)
    (thread := store.background.thread).join()
    store.prepare_later(KEY, PARTS, "math:sqrt", dict)
    assert store.background.thread is thread and not store.has(KEY, PARTS)
