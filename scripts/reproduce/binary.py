"""Asks the binary in the environment's HETOOL, which scripts/reproduce.sh sets."""

import json
import os
import subprocess
import sys
from typing import Any


def estimate(**flags: str | float) -> dict[str, Any]:
    """Runs `hetool estimate --json`. `log_q=27` stands for `--log-q 27`, and True for a flag alone."""
    if "HETOOL" not in os.environ:
        sys.exit("HETOOL is not set; run this through scripts/reproduce.sh")
    command = [os.environ["HETOOL"], "estimate", "--json"]
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is not False:
            command += [flag] if value is True else [flag, str(value)]
    result = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with status {result.returncode}")
    answer: dict[str, Any] = json.loads(result.stdout)
    return answer
