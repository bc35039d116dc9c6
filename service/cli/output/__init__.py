"""How jobs, lists, progress and positions are shown in a terminal."""
