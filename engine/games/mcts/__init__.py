"""Monte Carlo tree search.

There is one tree (`SearchTree`) and one loop (`TreeSearch`). An algorithm is a choice of two parts: a `TreePolicy`,
which selects and expands, and a `LeafEvaluator`, which values the position where that ends.
"""
