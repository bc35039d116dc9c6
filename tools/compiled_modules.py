"""Lists the engine's modules that import Cython, which are the ones that the build compiles."""

import re
from pathlib import Path

ENGINE = Path(__file__).resolve().parent.parent / "engine"
IMPORTS_CYTHON = re.compile(rb"^ *(import|from) cython\b", re.MULTILINE)


def main() -> None:
    for path in sorted(ENGINE.rglob("*.py")):
        if IMPORTS_CYTHON.search(path.read_bytes()):
            print(path.relative_to(ENGINE).with_suffix("").as_posix())


if __name__ == "__main__":
    main()
