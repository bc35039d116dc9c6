import pytest

from engine.budget import Budget
from engine.limits import Limits
from engine.result import Outcome, Result


def spend_all(budget, _index=0):
    while budget.spend_many(1):
        pass


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("nodes", [1, 2, 1000, 54_321])
def test_a_node_limit_is_met_exactly(nodes, threads):
    budget = Budget(Limits(time_ms=60_000, nodes=nodes, threads=threads))
    budget.in_threads(spend_all)
    assert (budget.nodes, budget.stop_reason) == (nodes, "nodes")


def test_the_clock_ends_a_search():
    budget = Budget(Limits(time_ms=20))
    spend_all(budget)
    assert budget.stop_reason == "time" and budget.elapsed_ms() >= 20


def test_the_best_so_far_is_published_and_the_stop_flag_obeyed():
    flag, seen = bytearray(1), []

    def publish(result, _budget):
        seen.append(result.answer)
        flag[0] = len(seen) == 2

    budget = Budget(Limits(time_ms=60_000), flag, publish)
    budget.watch(lambda: Result(Outcome.FEASIBLE, {"reports": len(seen)}))
    spend_all(budget)
    assert (seen, budget.stop_reason) == ([{"reports": 0}, {"reports": 1}], "stopped")


def test_memory_is_refused_beyond_the_limit():
    budget = Budget(Limits(memory_mb=1))
    assert budget.reserve(2**20 - 1) and not budget.reserve(2)
    assert budget.bytes_left() == 1


def test_an_error_in_one_thread_ends_all_and_is_kept():
    budget = Budget(Limits(time_ms=60_000, threads=2))
    budget.in_threads(lambda share, index: 1 // 0 if index else spend_all(share))
    assert isinstance(budget.error, ZeroDivisionError) and budget.stop_reason == "stopped"
