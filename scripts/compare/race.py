"""Runs hetool and its peers in turns, so that a slow phase of the machine falls on all of them."""

import json
import math
import os
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cases import Case, Task
from peers import CompareError, note

BAD_INPUT_STATUS = 2


@dataclass(frozen=True)
class Result:
    """The best medians of a case."""

    case: Case
    simd: str
    seconds: float
    peer_seconds: dict[str, float]

    def ratio(self, peer: str) -> float:
        return self.peer_seconds[peer] / self.seconds

    def meets_target(self, peer: str) -> bool | None:
        target = self.case.targets[peer]
        return None if target is None else self.ratio(peer) >= target


def report_of(process: subprocess.CompletedProcess[str]) -> Any:
    if process.returncode != 0:
        command = " ".join(process.args)
        raise CompareError(f"{command} exited with status {process.returncode}:\n{process.stderr.rstrip()}")
    return json.loads(process.stdout)


class Race:
    def __init__(self, cases: Sequence[Case], peer_commands: Mapping[str, list[str]]) -> None:
        self.cases = cases
        self.peer_commands = peer_commands
        self.machine = "unknown"
        self.lacking_backends: set[str] = set()
        self.ours: dict[tuple[Task, str, str | None], list[tuple[float, str]]] = defaultdict(list)
        self.theirs: dict[tuple[Task, str, str], float] = defaultdict(lambda: math.inf)

    def run_pass(self) -> None:
        # One run of hetool times a whole suite on one ring.
        heats: dict[tuple[str, int], list[Case]] = defaultdict(list)
        for case in self.cases:
            heats[case.task.suite, case.task.dimension].append(case)
        for cases in heats.values():
            for simd in dict.fromkeys(case.simd for case in cases):
                if simd not in self.lacking_backends:
                    self.time_hetool([case for case in cases if case.simd == simd])
            for task in dict.fromkeys(case.task for case in cases):
                for peer in self.peer_commands:
                    self.time_peer(peer, task)

    def time_hetool(self, cases: Sequence[Case]) -> None:
        task, simd = cases[0].task, cases[0].simd
        command = [os.environ["HETOOL"], "bench", task.suite, "--json", "--threads", "1"]
        command += ["--ring-dim", str(task.dimension)]
        if task.suite != "ntt":
            command += ["--primes", str(task.size), "--special-primes", "1"]
        variables = os.environ | ({"HETOOL_SIMD": simd} if simd else {})
        process = subprocess.run(command, env=variables, capture_output=True, text=True)
        if simd and process.returncode == BAD_INPUT_STATUS and "HETOOL_SIMD" in process.stderr:
            note(f"skipping the back end {simd}, which this CPU lacks")
            self.lacking_backends.add(simd)
            return
        report = report_of(process)
        self.machine = report["machine"]
        for case in cases:
            for found in report["results"]:
                same_size = task.suite != "ntt" or found["prime_bits"] == case.task.size
                if found["name"] == case.operation and same_size:
                    self.ours[case.task, case.operation, simd].append((found["seconds"], found["simd"]))

    def time_peer(self, peer: str, task: Task) -> None:
        operations = {
            case.operation for case in self.timed_cases() if case.task == task and peer in case.targets
        }
        if not operations:
            return
        command = [
            *self.peer_commands[peer],
            task.suite,
            str(task.dimension),
            str(task.size),
            *sorted(operations),
        ]
        for operation, seconds in report_of(subprocess.run(command, capture_output=True, text=True)).items():
            self.theirs[task, operation, peer] = min(self.theirs[task, operation, peer], seconds)

    def timed_cases(self) -> list[Case]:
        return [case for case in self.cases if (case.task, case.operation, case.simd) in self.ours]

    def results(self) -> list[Result]:
        results = []
        for case in self.cases:
            if times := self.ours.get((case.task, case.operation, case.simd)):
                seconds, simd = min(times)
                peers = [peer for peer in case.targets if peer in self.peer_commands]
                theirs = {peer: self.theirs[case.task, case.operation, peer] for peer in peers}
                results.append(Result(case, simd, seconds, theirs))
            elif case.simd not in self.lacking_backends:
                note(f"skipping {case.label} at n = {case.task.dimension}: hetool gave no {case.operation}")
        return results
