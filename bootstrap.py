"""Install signloci into .venv if need be, then run it or its tests. It needs only Python.

python bootstrap.py demo        or any other signloci command
python bootstrap.py test        further arguments go to pytest
"""

import os
import shutil
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH = "torch==2.13.0"  # the release that the tests are run with
DOWNLOAD_SECONDS = 300


def python(*arguments, cwd=None):
    if status := subprocess.call([PYTHON, "-m", *arguments], cwd=cwd):
        sys.exit(status)


def install(name, *requirements):
    """Once, and again whenever pyproject.toml changes."""
    done, project = VENV / f"installed-{name}", (HERE / "pyproject.toml").read_bytes()
    if done.exists() and done.read_bytes() == project:
        return
    print(f"Installing signloci into {VENV}", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    python("pip", "install", "--quiet", *requirements, cwd=HERE)
    done.write_bytes(project)


def fetch_chromium():
    """If this fails, the tests that need a browser are skipped, and pytest's last line says so."""
    if os.environ.get("SIGNLOCI_CHROMIUM") or shutil.which("chromium"):
        return
    command = [PYTHON, "-m", "playwright", "install", "chromium"]
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, capture_output=True, timeout=DOWNLOAD_SECONDS)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("signloci needs Python 3.11 or newer: https://www.python.org/downloads/")
    if arguments[:1] != ["test"]:
        install("core", "--editable", ".")
        python("signloci", *arguments)
        return
    install("dev", TORCH, "--editable", ".[dev]")
    fetch_chromium()
    python("pytest", *arguments[1:], cwd=HERE)


if __name__ == "__main__":
    main(sys.argv[1:])
