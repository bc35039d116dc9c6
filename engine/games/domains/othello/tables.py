"""The pattern tables that `python -m tools.train_othello` learnt."""

from importlib import resources

import numpy as np

with (resources.files(__package__) / "patterns.npz").open("rb") as _file:
    TABLES = np.load(_file)["tables"]
