"""What learners share: the training loop, its progress, the optimiser and the arena."""
