"""A large stored problem is built once for all processes, and a query on it is checked against its index alone."""

import networkx as nx
import pytest

from engine.errors import Invalid
from engine.prepared import PREPARED
from engine.prepared.memory import MemoryCache
from schemas.jobs import read_job
from schemas.library import MemoryLibrary
from schemas.problems import check_storable, share_stored
from tests.engine.test_prepared import DictTier
from tests.support import solve

LATTICE = nx.grid_2d_graph(50, 50)
STREETS = [{"source": list(a), "target": list(b), "weight": 1 + sum(a) % 3, "oneway": 0} for a, b in LATTICE.edges]
ARCS = [[n, (n * step + 1) % 3000, n % 7] for n in range(3000) for step in (1, 7)]
PROBLEMS = {
    "lists": ({"type": "graph", "edges": STREETS, "start": [0, 0]}, {"goal": [49, 30]}, [50, 0]),
    "integers": ({"type": "graph", "edges": ARCS, "directed": True, "goal": 2000}, {"start": 5}, 3000),
    "grid": ({"type": "grid", "rows": ["." * 299 + "#"] * 300, "start": [0, 0]}, {"goal": [200, 90]}, [300, 0]),
    "costs": ({"type": "grid", "costs": [[1, 2, 3] * 33] * 99, "start": [0, 0]}, {"goal": [90, 9]}, [99, 0]),
}


class CountingLibrary(MemoryLibrary):
    reads = 0

    def read_problem(self, ref):
        self.reads += 1
        return super().read_problem(ref)


@pytest.mark.parametrize(("problem", "query", "nowhere"), PROBLEMS.values(), ids=PROBLEMS)
def test_a_validator_needs_only_the_index_and_any_part_may_be_lost(problem, query, nowhere, tmp_path, monkeypatch):
    def another_machine():
        monkeypatch.setattr(PREPARED, "memory", MemoryCache())
        monkeypatch.setenv("DEEPEN_CACHE_DIR", str(tmp_path / str(len(list(tmp_path.iterdir())))))

    def answer(sent):
        job = solve(sent | query, library=library, nodes=10**6)
        return pytest.approx(job["result"]["cost"]), job["result"]["path"][-1], job["warnings"]

    monkeypatch.setattr(PREPARED, "shared", shared := DictTier())
    library = CountingLibrary()
    library.problems["map"] = problem
    expected = answer(problem)
    another_machine()
    share_stored("map", check_storable(problem))

    another_machine()
    read_job({"problem": {"ref": "map"} | query}, library)
    with pytest.raises(Invalid):
        read_job({"problem": {"ref": "map"} | query | {"goal": nowhere}}, library)
    assert ("problem", "map") in PREPARED and ("whole", "map") not in PREPARED

    for _ in range(2):  # The second machine finds the first one's landmarks.
        another_machine()
        assert answer({"ref": "map"}) == expected
        monkeypatch.setattr(PREPARED, "before_making", pytest.fail)
    assert library.reads == 0

    monkeypatch.setattr(PREPARED, "before_making", lambda: None)
    for address in list(shared):
        del shared[address]
        another_machine()
        assert answer({"ref": "map"}) == expected
    assert library.reads == 2
