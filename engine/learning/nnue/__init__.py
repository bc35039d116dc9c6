"""The efficiently updatable network (NNUE) that `learn` makes: its file, and its forward pass."""
