"""MuZero: Schrittwieser et al. (2020), "Mastering Atari, Go, chess and shogi by planning with a learned model"."""
