"""Learning an estimate of the cost left in a described puzzle."""
