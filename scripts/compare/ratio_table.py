"""The results as a table for people, and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from peers import PEERS
from race import Result


def duration(seconds: float) -> str:
    scale, unit = (1e6, "us") if seconds < 1e-3 else (1e3, "ms")
    value = seconds * scale
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}"


def peer_heading(result: Result, peer: str) -> str:
    return f"{PEERS[peer].title:>11}{'ratio':>7}" + (
        f"{'target':>8}{'':7}" if result.case.targets[peer] else ""
    )


def peer_cells(result: Result, peer: str) -> str:
    cells = f"{duration(result.peer_seconds[peer]):>11}{result.ratio(peer):>7.2f}"
    if target := result.case.targets[peer]:
        cells += f"{target:>8g} {'met' if result.meets_target(peer) else 'MISSED':<6}"
    return cells


def table_lines(results: Sequence[Result], caption: str) -> Iterator[str]:
    yield caption
    yield "A ratio is the peer's time over hetool's."
    for group, members in groupby(results, lambda result: result.case.group):
        rows = list(members)
        headings = "".join(peer_heading(rows[0], peer) for peer in rows[0].peer_seconds)
        yield f"\n{group:<28}{'n':>6}  {'back end':<12}{'hetool':>9}{headings}".rstrip()
        for row in rows:
            title = f"  {row.case.label:<26}{row.case.task.dimension:>6}"
            ours = f"{title}  {row.simd:<12}{duration(row.seconds):>9}"
            yield (ours + "".join(peer_cells(row, peer) for peer in row.peer_seconds)).rstrip()
    verdicts = [result.meets_target(peer) for result in results for peer in result.peer_seconds]
    if targets := len(verdicts) - verdicts.count(None):
        yield f"\n{verdicts.count(True)} of {targets} targets are met."


def as_json(result: Result) -> dict[str, Any]:
    case = result.case
    return {
        "group": case.group,
        "label": case.label,
        "suite": case.task.suite,
        "name": case.operation,
        "ring_dimension": case.task.dimension,
        "prime_bits" if case.task.suite == "ntt" else "primes": case.task.size,
        "simd": result.simd,
        "seconds": result.seconds,
        "peers": {
            peer: {
                "seconds": seconds,
                "ratio": result.ratio(peer),
                "target": case.targets[peer],
                "met": result.meets_target(peer),
            }
            for peer, seconds in result.peer_seconds.items()
        },
    }
