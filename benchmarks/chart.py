"""Draws every ratio on the performance pages as one bar chart."""

import re
import textwrap
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

RATIO_LINE = re.compile(r"^\| ([^|]+) \|[^|]*\| ([^|]+) \| ([\d.,e+-]+) \|", re.MULTILINE)
AHEAD, BEHIND = "#2a7f62", "#c0503a"


def _label(measure: str, peer: str) -> str:
    name = re.split(r" \d", peer)[0]  # Its figure follows.
    return f"{textwrap.shorten(measure.replace('`', ''), 70, placeholder='…')} ({name})"


def draw_ratios(page: str, picture: Path) -> None:
    rows = RATIO_LINE.findall(page)
    bars = sorted((float(ratio.replace(",", "")), _label(measure, peer)) for measure, peer, ratio in rows)
    ratios, labels = [ratio for ratio, _ in bars], [label for _, label in bars]
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "deepen", "font.size": 8}):
        figure = Figure(figsize=(9, 0.8 + 0.19 * len(bars)), layout="constrained")
        axes = figure.subplots()
        colours = [AHEAD if ratio >= 1 else BEHIND for ratio in ratios]
        axes.barh(range(len(bars)), [ratio - 1 for ratio in ratios], left=1, color=colours, tick_label=labels)
        axes.set(xscale="log", xlabel="Times better than the peer; left of 1, the peer wins", ylim=(-1, len(bars)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.axvline(1, color="black", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(picture, metadata={"Date": None, "Creator": None, "Type": None, "Format": None})
