"""Finding values that satisfy constraints."""
