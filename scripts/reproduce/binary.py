"""Asks the binary in the environment's HETOOL, which scripts/reproduce.sh sets."""

import json
import os
import subprocess
import sys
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
