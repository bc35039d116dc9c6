"""Makes sure that Redis, or a browser for the tests, is on this machine: `python tools/get_program.py redis`.

Root installs the system's package. Anyone else gets a copy inside the project, linked from the virtual environment.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

BIN = Path(sys.executable).parent
PRIVATE = Path(__file__).resolve().parent.parent / ".tools"
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", MAC_CHROME)


def run(*command: str) -> bool:
    quiet = {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=os.environ | quiet, stdout=subprocess.DEVNULL, check=False).returncode == 0


def link(name: str, program: Path | str) -> bool:
    (BIN / name).unlink(missing_ok=True)
    (BIN / name).symlink_to(program)
    return True


def from_apt(package: str) -> bool:
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    run("apt-get", "update", "-qq")  # It fails if any one source is away, and the others may still serve.
    return run("apt-get", "install", "-qq", "--no-install-recommends", package)


def from_homebrew(formula: str) -> bool:
    return bool(shutil.which("brew")) and run("brew", "install", formula)


def from_conda_forge(package: str) -> bool:
    """Through py-rattler, the conda project's own library, so that no conda need be installed."""
    if not run(sys.executable, "-m", "pip", "install", "--quiet", "py-rattler"):
        return False
    import rattler

    async def install() -> None:
        records = await rattler.solve(["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, PRIVATE / package, show_progress=False)

    try:
        asyncio.run(install())
    except Exception as error:
        print(f"conda-forge did not serve {package}: {error}", file=sys.stderr)
        return False
    return link(package, PRIVATE / package / "bin" / package)


def from_playwright() -> bool:
    if not run(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"):
        return False
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return link("chromium", playwright.chromium.executable_path)


def ensure(names: Sequence[str], sources: Sequence[Callable[[], bool]]) -> None:
    def present() -> bool:
        return any(shutil.which(name) or (BIN / name).exists() for name in names)

    if present():
        return
    print(f"Getting {names[0]}…", flush=True)
    if not any(source() and present() for source in sources):
        sys.exit(f"Could not get {names[0]}. Install it with your package manager, then run make again.")


def main() -> None:
    if sys.argv[1:] == ["redis"]:
        ensure(
            ["redis-server", "valkey-server"],
            [
                lambda: from_apt("redis-server"),
                lambda: from_homebrew("redis"),
                lambda: from_conda_forge("redis-server"),
            ],
        )
    elif sys.argv[1:] == ["browser"]:
        ensure(
            BROWSERS,
            [lambda: from_apt("chromium"), from_playwright],
        )
    else:
        sys.exit("usage: get_program.py redis|browser")


if __name__ == "__main__":
    main()
