"""Prints what building and running deepen need, as a requirements file.

With `--lowest`, each lower bound that the project or its client declares becomes a pin, and the tests' tools are added.
"""

import sys
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def read_project(folder: Path) -> dict[str, Any]:
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))


def declared(project: dict[str, Any]) -> list[str]:
    return [*project["build-system"]["requires"], *project["project"]["dependencies"]]


def at_lower_bound(requirement: str) -> str:
    versions, semicolon, marker = requirement.partition(";")
    return versions.replace(">=", "==") + semicolon + marker


def main() -> None:
    project = read_project(ROOT)
    groups = project["dependency-groups"]
    requirements = declared(project) + groups["build"]
    if sys.argv[1:] == ["--lowest"]:
        requirements += declared(read_project(ROOT / "client")) + groups["dev"]
        requirements = [at_lower_bound(requirement) for requirement in requirements]
    print("\n".join(dict.fromkeys(requirements)))


if __name__ == "__main__":
    main()
