"""deepen and deepen-client both offer `deepen_client`, and share no file."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

CLIENT = Path(__file__).parent.parent.parent / "client"


def run(folder, program, *flags):
    return subprocess.run(
        [sys.executable, *flags, "-c", program], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


def test_deepen_installs_no_package_of_that_name(tmp_path):
    program = "import importlib.util as u; print(u.find_spec('deepen_client').origin); from deepen_client import Client"
    assert Path(run(tmp_path, program).strip()).name == "deepen_client.py"


def test_the_clients_own_distribution_wins_and_can_be_removed(tmp_path):
    shutil.copy(CLIENT / "bundled" / "deepen_client.py", tmp_path)
    shutil.copytree(CLIENT / "deepen_client", tmp_path / "service" / "bundled_client")
    shutil.copytree(CLIENT / "deepen_client", tmp_path / "deepen_client")
    libraries = sysconfig.get_path("purelib")
    program = f"import sys; sys.path.append({libraries!r}); import deepen_client.errors as e; print(e.__file__)"

    def folder_imported():
        return Path(run(tmp_path, program, "-S").strip()).parent.name

    assert folder_imported() == "deepen_client"
    shutil.rmtree(tmp_path / "deepen_client")
    (tmp_path / "deepen_client" / "__pycache__").mkdir(parents=True)  # As an uninstall may leave it.
    assert folder_imported() == "bundled_client"
