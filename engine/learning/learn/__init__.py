"""The `learn` job for games: self-play that trains an NNUE on the values of its search trees."""
