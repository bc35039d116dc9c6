"""What a game in progress adds to any search for a move: clocks, sessions, given moves and whole turns."""
