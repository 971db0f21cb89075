"""Asks the binary in the environment's HETOOL, which scripts/reproduce.sh sets."""

import json
import os
import subprocess
import sys
import tempfile
import time
from typing import Any


def run(*arguments: object) -> str:
    """Returns what hetool prints. Its notices and warnings show only if it fails."""
    if "HETOOL" not in os.environ:
        sys.exit("HETOOL is not set; run this through scripts/reproduce.sh")
    command = [os.environ["HETOOL"], *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stderr}{' '.join(command)} exited with status {result.returncode}")
    return result.stdout


def report(*arguments: object) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(run(*arguments, "--json"))
    return answer


def estimate(**flags: str | float) -> dict[str, Any]:
    """Runs `hetool estimate --json`. `log_q=27` stands for `--log-q 27`, and True for a flag alone."""
    arguments: list[object] = []
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is not False:
            arguments += [flag] if value is True else [flag, value]
    return report("estimate", *arguments)


def timed(*arguments: object) -> float:
    """Returns the seconds that the whole process takes."""
    start = time.perf_counter()
    run(*arguments)
    return time.perf_counter() - start


def bench(preset: str, *flags: object, squarings: bool = False) -> list[dict[str, Any]]:
    """Times a preset on one thread, under these flags of paramgen."""
    with tempfile.NamedTemporaryFile() as file:
        scheme = report("paramgen", "--preset", preset, *flags, "-o", file.name)["scheme"]
        mode = ["--squarings"] if squarings else ["--threads", "1"]
        results: list[dict[str, Any]] = report("bench", scheme, "--params", file.name, *mode)["results"]
    return results


def milliseconds(preset: str, *flags: object) -> dict[str, float]:
    """By operation."""
    return {result["name"]: 1000 * result["seconds"] for result in bench(preset, *flags)}
