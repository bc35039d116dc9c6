"""Finding the best solution by local and exact search."""
