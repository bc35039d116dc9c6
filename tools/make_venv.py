"""Makes a virtual environment, unless a sound one is there: `python3 tools/make_venv.py .venv`.

Python 3.7 or later runs this far enough to say that it is too old.
"""

import subprocess
import sys
import venv
from pathlib import Path

VENV_PARTS = {"bin", "include", "lib", "lib64", "share", "installed", "installed-dev", "unfinished", "requirements.txt"}


def is_sound(folder: Path) -> bool:
    """False if it is half made, if its Python has gone, or if it was moved or copied here from another folder."""
    if (folder / "unfinished").exists():
        return False
    try:
        pip = subprocess.run([str(folder / "bin" / "pip"), "--version"], capture_output=True)
    except OSError:
        return False
    return pip.returncode == 0 and bytes(folder) in pip.stdout  # pip says where it is installed.


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    if is_sound(folder):
        return
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("deepen needs Python 3.11 or later: make PYTHON=...")
    if not (folder / "pyvenv.cfg").exists() and any(path.name not in VENV_PARTS for path in folder.glob("*")):
        sys.exit(f"{folder} holds something other than a virtual environment. Move it away, then run make again.")
    print(f"{'Repairing' if folder.exists() else 'Making'} {sys.argv[1]}", flush=True)
    try:
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot install pip in a virtual environment. On Debian or Ubuntu, install python3-venv.")


if __name__ == "__main__":
    main()
