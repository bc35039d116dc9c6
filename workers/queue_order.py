"""The order in which a worker looks at the queues."""

from workers.store.connection import PRIORITIES

MOST_TURNS_MISSED = {"high": 2, "normal": 8, "low": 16}


class QueueOrder:
    """By priority, except that a queue which has been passed over too often goes first, so that none starves."""

    def __init__(self) -> None:
        self.missed = dict.fromkeys(PRIORITIES, 0)

    def order(self) -> list[str]:
        return sorted(PRIORITIES, key=lambda priority: self.missed[priority] < MOST_TURNS_MISSED[priority])

    def record_turn(self, served: str, waiting: dict[str, int]) -> None:
        for priority in PRIORITIES:
            is_passed_over = priority != served and waiting[priority]
            self.missed[priority] = self.missed[priority] + 1 if is_passed_over else 0
