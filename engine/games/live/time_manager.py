"""Time management: how long to think about one move, given the mover's clock."""

from engine.budget import Budget
from engine.limits import Limits

MOVES_PLANNED = 30  # The clock is spread over this many moves, unless a time control comes sooner.
OVERHEAD_MS = 10  # Allowed for each move's way to the caller and back.
RESERVE_MS = 300  # Never planned for, so that a slow answer now and then does not lose on time.
FEWEST_SHARES = 20  # However large the increment, a move is planned at most this part of the clock.
MAXIMUM_OVER_OPTIMUM = 4
MOST_OF_CLOCK = 0.4
MOST_OF_CLOCK_AT_CONTROL = 0.8  # On the last move before a time control.
STABLE_SHARE = 0.55  # Of the optimum. The next iteration would take about as long again.
FALL_WEIGHT = 6  # A value that has fallen by a sixth of a win doubles the time.


def optimum_ms(limits: Limits) -> float:
    """Return the time for an ordinary move: an equal share of the clock and the increments to come."""
    assert limits.clock_ms is not None
    moves = min(limits.moves_to_go or MOVES_PLANNED, MOVES_PLANNED)
    usable = limits.clock_ms - RESERVE_MS
    share = (usable + (limits.increment_ms or 0) * (moves - 1)) / moves - OVERHEAD_MS
    return min(share, usable / min(moves, FEWEST_SHARES))


def usual_ms(limits: Limits) -> float:
    """Return when a move that is in no doubt stops. A queue aims at this, and so leaves room for its own delays."""
    return STABLE_SHARE * optimum_ms(limits)


def maximum_ms(limits: Limits) -> int:
    """Return the most that one move may take. The increment is added only after it."""
    assert limits.clock_ms is not None
    share = MOST_OF_CLOCK_AT_CONTROL if limits.moves_to_go == 1 else MOST_OF_CLOCK
    return max(1, int(min(MAXIMUM_OVER_OPTIMUM * optimum_ms(limits), share * (limits.clock_ms - OVERHEAD_MS))))


class TimeManager:
    """Ends a search before its `maximum_ms`: soon if the best move stays, later if it changes or its value falls."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.best_move: int | None = None
        self.average_value = 0.0
        self.instability = 0.0  # Changes of the best move, the earlier ones counting less.
        self.fall = 0.0

    def should_stop(self, best_move: int, value: float) -> bool:
        """Call after each iteration, with the mover's expected payoff. It ends the budget if it returns true."""
        if self.best_move is None:
            self.best_move, self.average_value = best_move, value
        self.instability = 0.6 * self.instability + (best_move != self.best_move)
        self.fall = min(1.0, max(0.0, FALL_WEIGHT * (self.average_value - value)))
        self.best_move, self.average_value = best_move, (self.average_value + value) / 2
        if self.budget.limits.clock_ms is None or self.budget.elapsed_ms() < self.planned_ms():
            return False
        self.budget.end_because("time")
        return True

    def planned_ms(self) -> float:
        return usual_ms(self.budget.limits) * (1 + self.instability) * (1 + self.fall)
