"""A player's clock in GTP: main time, and then Canadian byo-yomi."""

from dataclasses import dataclass

from deepen_client.documents import Json

LAG_MS = 100  # Kept back for the controller and the network.


@dataclass
class GoClock:
    left_s: float
    period_s: float = 0
    period_stones: int = 0
    stones_left: int = 0  # In the present period; 0 during main time.

    def budget(self) -> Json:
        self._enter_period_if_due()
        if self.stones_left:
            return {"clock_ms": _usable_ms(self.left_s), "moves_to_go": self.stones_left}
        each_s = self.period_s / self.period_stones if self.period_stones else 0
        return {"clock_ms": _usable_ms(self.left_s + each_s), "increment_ms": int(each_s * 1000)}

    def charge(self, seconds: float) -> None:
        """Keep time for a controller that sends no `time_left`."""
        self.left_s -= seconds
        self._enter_period_if_due()
        if self.stones_left == 1:
            self.left_s, self.stones_left = self.period_s, self.period_stones
        elif self.stones_left:
            self.stones_left -= 1

    def _enter_period_if_due(self) -> None:
        if self.left_s <= 0 and not self.stones_left and self.period_stones:
            self.left_s, self.stones_left = self.left_s + self.period_s, self.period_stones


def _usable_ms(seconds: float) -> int:
    return max(1, int(seconds * 1000) - LAG_MS)
