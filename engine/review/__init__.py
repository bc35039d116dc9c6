"""`review`: judges each move of a game beside the best one that a search finds."""
