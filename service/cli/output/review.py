"""A reviewed game, written for a person to read."""

from collections import Counter

import click

from deepen_client.documents import Json
from service.cli.terminal import printable

ERRORS = {"inaccuracy": "cyan", "mistake": "yellow", "blunder": "red"}
LINE_SHOWN = 4


def review_table(review: list[Json], every_move: bool) -> str:
    """Each player's moves are numbered from 1, as in a game of chess."""
    made: Counter[int] = Counter()
    rows = [["move", "player", "played", "verdict", "value", "best", "value", "answer"]]
    for entry in review:
        made[entry["player"]] += 1
        if entry["verdict"] in ERRORS or (every_move and entry["verdict"]):
            played = [str(made[entry["player"]]), str(entry["player"]), entry["move"], entry["verdict"]]
            values = [f"{entry['value']:+.2f}", entry["best"], f"{entry['best_value']:+.2f}"]
            rows.append([printable(cell) for cell in (*played, *values, " ".join(entry["pv"][:LINE_SHOWN]))])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        click.style("  ".join(map(str.ljust, row, widths)).rstrip(), fg=ERRORS.get(row[3]), dim=row is rows[0])
        for row in rows
    ]
    return "\n".join([*lines * (len(rows) > 1), *(_summary(review, player) for player in sorted(made))])


def _summary(review: list[Json], player: int) -> str:
    verdicts = Counter(entry["verdict"] for entry in review if entry["player"] == player)
    counts = ", ".join(f"{name} {verdicts[name]}" for name in ("best", "good", *ERRORS))
    return f"Player {player}: {counts}"
