"""Runs the Cython command that it is given, and fails on a performance hint.

Cython only hints when a `nogil` function lacks `@cython.exceptval(check=False)`, yet every call of such a function
takes the GIL and is several times slower.
"""

import subprocess
import sys


def main() -> int:
    run = subprocess.run(sys.argv[1:], stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(run.stderr)
    return run.returncode or int("performance hint" in run.stderr)


if __name__ == "__main__":
    sys.exit(main())
