"""Compiled rules are shared between processes as object code, and freed."""

import gc
import weakref

import pytest
from llvmlite import binding

from engine.prepared import PREPARED
from engine.prepared.disk import DiskTier
from engine.prepared.memory import MemoryCache
from engine.rules.llvm import jit
from tests.support import result


def cheapest(table):
    problem = {"constants": {"T": table}, "variables": {"x": {"min": 0, "max": 3}}, "minimize": "T[200 * x]"}
    return result({"type": "optimize", **problem}, nodes=200)["solution"]["x"]


@pytest.fixture
def forget(monkeypatch):
    """Makes this process as good as a new one."""
    monkeypatch.setattr(PREPARED, "memory", MemoryCache())
    return lambda: setattr(PREPARED, "memory", MemoryCache())


def test_stored_code_is_not_compiled_again_and_reads_its_own_tables(monkeypatch, tmp_path, forget):
    monkeypatch.setenv("DEEPEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(PREPARED, "disk", disk := DiskTier())
    monkeypatch.setattr(PREPARED, "shared", disk)
    table = list(range(601))
    assert cheapest(table) == 0
    forget()
    monkeypatch.setattr(jit, "_compile", None)
    assert cheapest(table[::-1]) == 3


def test_forgotten_rules_give_back_their_code_and_their_passes(monkeypatch, forget):
    """A pass manager was once leaked by every compile."""
    loaded, disposed = [], []
    load, dispose = jit.LoadedCode, binding.newpassmanagers.NewPassManager._dispose
    monkeypatch.setattr(jit, "LoadedCode", lambda *parts: loaded.append(load(*parts)) or loaded[-1])
    monkeypatch.setattr(jit.NewPassManager, "_dispose", lambda passes: disposed.append(dispose(passes)))
    assert cheapest([5] * 200 + [1] + [5] * 400) == 1
    code, engine = weakref.ref(loaded[0]), loaded.pop()._engine
    forget()
    gc.collect()
    assert code() is None and engine.closed and len(disposed) == 1
