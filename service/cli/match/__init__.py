"""Matches between two players of any game: paired openings, Elo with its interval, and a sequential test."""
