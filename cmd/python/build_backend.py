"""The build backend (PEP 517) through which pip installs ceteris from a clone or a git URL."""

import shutil
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    """PEP 517 names this as the way to decline a source distribution."""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Build the program for this machine, pack it with the module, and return the name of the wheel."""
    go = shutil.which("go")
    if go is None:
        raise SystemExit("ceteris is built with Go 1.26 or later, and there is no go on the path. Install Go first.")
    command = [go, "run", "./cmd/internal/release", "-wheel", "-o", str(Path(wheel_directory).absolute())]
    done = subprocess.run(command, cwd=Path(__file__).absolute().parents[2], stdout=subprocess.PIPE, check=True)
    return Path(done.stdout.decode().strip()).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """This folder alone cannot build the program."""
    raise UnsupportedOperation("ceteris has no source distribution; build a wheel from the repository")
