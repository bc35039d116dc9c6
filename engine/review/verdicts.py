"""What a move is called, by how much of the mover's expected payoff it gives away."""

# The least loss for each, as a share of the game's largest payoff. 0.1 is five points of winning chances in a hundred.
THRESHOLDS = {"blunder": 0.3, "mistake": 0.2, "inaccuracy": 0.1}
VERDICTS = ("forced", "best", "good", *reversed(THRESHOLDS))


def verdict(loss: float) -> str:
    return next((name for name, least in THRESHOLDS.items() if loss >= least), "good" if loss > 0 else "best")
