"""The order in which a worker looks at the queues."""

from workers.store.connection import QUEUES

MOST_TURNS_MISSED = {"urgent": 1, "high": 4, "normal": 8, "low": 16}


class QueueOrder:
    """By priority, except that a queue which has been passed over too often goes first, so that none starves."""

    def __init__(self) -> None:
        self.missed = dict.fromkeys(QUEUES, 0)

    def order(self) -> list[str]:
        return sorted(QUEUES, key=lambda queue: self.missed[queue] < MOST_TURNS_MISSED[queue])

    def record_turn(self, served: str, waiting: dict[str, int]) -> None:
        for queue in QUEUES:
            is_passed_over = queue != served and waiting[queue]
            self.missed[queue] = self.missed[queue] + 1 if is_passed_over else 0
