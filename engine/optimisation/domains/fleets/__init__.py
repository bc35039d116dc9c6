"""Vehicle routing: which vehicle serves which stops, and in what order."""
