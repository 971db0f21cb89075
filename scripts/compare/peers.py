"""Installs the peers' timing programs into a cache, and gives the command that runs each.

Every program takes SUITE DIMENSION SIZE OPERATION..., and prints the median seconds of each as a JSON object.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent


class CompareError(Exception):
    """Ends the comparison with its message."""


def note(text: str) -> None:
    print(f"compare.sh: {text}", file=sys.stderr, flush=True)


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hetool" / "peers"
    return Path(os.environ.get("HETOOL_PEERS_DIR") or usual).resolve()


def build(*command: str | Path, folder: Path, **variables: str) -> None:
    if shutil.which(command[0]) is None:
        raise CompareError(f"{command[0]} is missing; install it, or leave its peer out of --peers")
    if subprocess.run(command, cwd=folder, env=os.environ | variables, stdout=sys.stderr).returncode != 0:
        raise CompareError(f"could not install a peer: {' '.join(map(str, command))} failed")


def is_copy(copy: Path, source: Path) -> bool:
    return copy.exists() and copy.read_bytes() == source.read_bytes()


def install_lattigo(folder: Path) -> list[str]:
    program = folder / "schemes"
    build("go", "build", "-buildvcs=false", "-o", program, "./schemes", folder=SOURCES / "lattigo")
    return [str(program)]


def install_tfhe_ntt(folder: Path) -> list[str]:
    # Cargo writes its lock file beside the manifest, so it builds a copy.
    for name in ("Cargo.toml", "main.rs"):
        if not is_copy(folder / name, SOURCES / "tfhe-ntt" / name):
            shutil.copyfile(SOURCES / "tfhe-ntt" / name, folder / name)
    command = ("cargo", "build", "--quiet", "--release", "--target-dir", "target")
    build(*command, folder=folder, RUSTFLAGS="-C target-cpu=native")
    return [str(folder / "target" / "release" / "time-tfhe-ntt")]


def install_seal(folder: Path) -> list[str]:
    requirements = SOURCES / "seal" / "requirements.txt"
    python = folder / "venv" / "bin" / "python"
    # The copy is made last, so an interrupted installation starts again.
    if not (python.exists() and is_copy(folder / requirements.name, requirements)):
        build(sys.executable, "-m", "venv", "--clear", "venv", folder=folder)
        build(
            python,
            "-m",
            "pip",
            "install",
            "-q",
            "--disable-pip-version-check",
            "-r",
            requirements,
            folder=folder,
        )
        shutil.copyfile(requirements, folder / requirements.name)
    return [str(python), str(SOURCES / "seal" / "time_seal.py")]


@dataclass(frozen=True)
class Peer:
    title: str
    installer: Callable[[Path], list[str]]


PEERS = {
    "tfhe-ntt": Peer("tfhe-ntt", install_tfhe_ntt),
    "lattigo": Peer("Lattigo", install_lattigo),
    "seal": Peer("SEAL", install_seal),
}


def install(name: str) -> list[str]:
    folder = cache_folder() / name
    if not folder.exists():
        note(f"installing {PEERS[name].title} in {folder}")
        folder.mkdir(parents=True)
    return PEERS[name].installer(folder)
