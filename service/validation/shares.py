"""Decides whose check gets a validator next, so that no key and no slow check keeps the others waiting."""

import threading
from collections import Counter
from dataclasses import dataclass, field

from workers.child import Child

QUICK_VALIDATORS = 2  # Beyond those that slow checks may take.


@dataclass(eq=False)
class Ticket:
    """One check, as it waits for a validator or runs on one."""

    owner: str
    slow: bool
    validator: Child | None = None
    granted: threading.Event = field(default_factory=threading.Event)


class FairShares:
    """At most `most_slow` slow checks run at once. If the service has several owners, none takes the last slow place or
    the last validator while it holds another. The owner who holds fewest goes first.
    """

    def __init__(self, most_slow: int, several_owners: bool) -> None:
        self.most_slow, self.size, self.reserved = most_slow, most_slow + QUICK_VALIDATORS, int(several_owners)
        self.waiting: list[Ticket] = []
        self.running: list[Ticket] = []

    def next(self) -> Ticket | None:
        """Return the waiting check that may start now."""
        held, slow = self._held()
        firsts: dict[tuple[str, bool], Ticket] = {}  # Under load hundreds wait, and those of one kind are all alike.
        for ticket in self.waiting:
            firsts.setdefault((ticket.owner, ticket.slow), ticket)
        startable = (
            ticket
            for ticket in firsts.values()
            if _has_room(held, ticket.owner, self.size, self.reserved)
            and (not ticket.slow or _has_room(slow, ticket.owner, self.most_slow, self.reserved))
        )
        return min(startable, key=lambda ticket: held[ticket.owner], default=None)

    def may_do_slow_work(self, ticket: Ticket) -> bool:
        """A running check is about to do slow work. If it may not, it must wait again, as a slow one."""
        slow = self._held()[1]
        fewest = min((slow[other.owner] for other in self.waiting if other.slow), default=self.most_slow)
        if ticket.slow:  # A batch asks before each compilation, and makes way for an owner who has much less.
            return slow[ticket.owner] < fewest + 2 or slow.total() < self.most_slow
        ticket.slow = _has_room(slow, ticket.owner, self.most_slow, self.reserved)
        return ticket.slow

    def validators_wanted(self) -> int:
        """One more than is doing slow work, and another while a check that may start has to wait."""
        slow = self._held()[1].total()
        if (following := self.next()) is None:
            return max(QUICK_VALIDATORS, slow + 1)
        return min(self.size, slow + following.slow + QUICK_VALIDATORS)

    def _held(self) -> tuple[Counter[str], Counter[str]]:
        """Count each owner's running checks, and the slow ones among them."""
        return Counter(each.owner for each in self.running), Counter(each.owner for each in self.running if each.slow)


def _has_room(held: Counter[str], owner: str, places: int, reserved: int) -> bool:
    return held.total() < places - (reserved if held[owner] else 0)
