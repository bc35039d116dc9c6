"""The algorithms that pick a move. Each knows only the Game interface."""
