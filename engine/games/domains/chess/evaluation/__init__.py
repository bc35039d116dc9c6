"""The chess evaluation: a sum of terms, each with one value for the middlegame and one for the endgame."""
