"""`python -m service`, which is how `deepen serve` starts its parts."""

from service.cli import main

main(prog_name="deepen")
