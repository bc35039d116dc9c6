"""Runs compiled rules, and keeps them within the budget however slow they are."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Fault
from engine.rules.code import Code

if TYPE_CHECKING:
    from engine.budget import Budget

    Context: Any
    Entry: Any
    HALTED: cython.int
else:
    from cython.cimports.engine.budget import Budget

# Fuel is burnt at about one unit for each operation, so this lasts some tens of microseconds.
FUEL_PER_CHECK = cython.declare(cython.const[cython.longlong], 50_000)
ALLOWANCE_WITHOUT_BUDGET = cython.declare(cython.const[cython.longlong], 4_000_000_000)


@cython.final
@cython.cclass
class Machine:
    """Calls some `Code` on behalf of one thread.

    `run(entry, cells, out, argument)` returns `HALTED` if the rules fault, or if they are slow and the budget ends
    while they run: `faulted` tells which. Quick rules always finish, so a search can still use them to spell out its
    answer. Without a budget there is an allowance of a second or two in all, and passing it is a fault.
    """

    if TYPE_CHECKING:
        context: Any
        run: Callable[[Any, Any, Any, cython.longlong], cython.int]  # Inlined from machine.pxd.
        run_on: Callable[[Any, Any, Any, cython.longlong], cython.int]  # `run`, as part of the call before.

    def __init__(self, code: Code, budget: Budget | None = None) -> None:
        self.code = code
        self.budget = budget
        self.refills = 0
        self.allowance = ALLOWANCE_WITHOUT_BUDGET
        self.context.fuel = FUEL_PER_CHECK
        self.context.refuel = refuel_context
        self.context.machine = cython.cast(cython.p_void, self)

    def attach(self, budget: Budget | None) -> None:
        self.budget = budget

    def entry(self, name: str) -> Entry:
        address: cython.size_t = self.code.addresses[name]
        return cython.cast(Entry, address)

    def refuel(self) -> cython.bint:
        self.allowance -= FUEL_PER_CHECK - self.context.fuel
        self.context.fuel = FUEL_PER_CHECK
        self.refills += 1
        if self.budget is None:
            return self.allowance > 0
        if self.budget.alive() or self.refills == 1:
            return True
        self.context.site = HALTED
        return False

    def refuel_between_calls(self) -> cython.bint:
        self.context.site = 0  # The site for the rules as a whole being too slow.
        return self.refuel()

    def faulted(self) -> cython.bint:
        """After a halt, say whether the rules faulted, rather than the budget ending."""
        return self.context.site != HALTED

    def fault(self, **reproduction: Any) -> Fault:
        """Describe the fault that caused the last halt."""
        site = self.code.sites[self.context.site]
        detail = site.detail.replace("{}", f"{self.context.fault_value}")
        return Fault(site.at.describe(detail), *site.at.place, **reproduction)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def refuel_context(context: cython.pointer[Context]) -> cython.bint:
    return cython.cast(Machine, context.machine).refuel()
