"""Speed, memory and strength, measured beside peers. `make bench` runs them all."""
