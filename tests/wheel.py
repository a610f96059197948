"""The project as users get it: built into a wheel, and installed outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support import PROJECT

SOURCES = ("pyproject.toml", "README.md", "pytest_shipmanifest", "conformance", "fixtures")


def copy_sources(folder, *more):
    folder.mkdir(parents=True)
    for name in (*SOURCES, *more):
        if (PROJECT / name).is_dir():
            junk = shutil.ignore_patterns("__pycache__")
            shutil.copytree(PROJECT / name, folder / name, ignore=junk)
        else:
            shutil.copy(PROJECT / name, folder / name)
    return folder


def build(folder):
    """The wheel, made by way of the sdist, so that both are proven."""
    source = copy_sources(folder / "source")
    _quietly(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", source)
    return next((folder / "dist").glob("*.whl"))


def install(requirement, folder):
    """The scripts folder of a new environment. It borrows our libraries, but not our package."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    pip = (sys.executable, "-m", "pip", "--python", python)
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    only_this = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    _quietly(*pip, "install", *only_this, requirement)
    return folder / "bin"


def _quietly(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
