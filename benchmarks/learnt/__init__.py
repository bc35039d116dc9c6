"""How well learnt models play: those of `learn`, and those that ship."""
