"""Prints computed figures beside printed ones, and keeps those that disagree."""

import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence

TEXT_WIDTH = 100


def heading(title: str) -> None:
    print(f"\n{title}\n{'-' * len(title)}")


def paragraph(text: str, bullet: str = "") -> None:
    print(textwrap.fill(text, TEXT_WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet)))


def row(label: str, cells: Iterable[object], width: int = 9) -> None:
    print(f"{label:<26}" + "".join(f"{cell!s:>{width}}" for cell in cells))


def beside(label: str, printed: Sequence[float], ours: Sequence[float], width: int = 9) -> None:
    """Three rows: what the paper has, what we have, and the first over the second."""
    row(f"{label}, printed", (f"{value:g}" for value in printed), width)
    row("  ours", (f"{value:.3g}" if value < 100 else f"{value:.0f}" for value in ours), width)
    row("  printed / ours", (f"{a / b:.2f}" for a, b in zip(printed, ours, strict=True)), width)


def chart(curves: Mapping[str, Sequence[float]], x_labels: tuple[str, str], height: int = 18) -> None:
    """Draws each curve with its key, one character. Where curves meet, the later one shows."""
    low = min(min(curve) for curve in curves.values())
    step = (max(max(curve) for curve in curves.values()) - low) / (height - 1)
    width = 2 * max(len(curve) for curve in curves.values())
    grid = [[" "] * width for _ in range(height)]
    for mark, curve in curves.items():
        for column, value in enumerate(curve):
            grid[round((value - low) / step)][2 * column + 1] = mark
    for level in reversed(range(height)):
        print(f"{low + level * step:.5f} |{''.join(grid[level]).rstrip()}")
    print(f"{'':8}+{'-' * width}\n{'':9}{x_labels[0]}{x_labels[1]:>{width - len(x_labels[0])}}")


class Verdict:
    """The comparisons that have been made."""

    def __init__(self) -> None:
        self.count = 0
        self.failures: list[str] = []

    def require(self, what: str, holds: bool) -> None:
        self.count += 1
        if not holds:
            self.failures.append(what)

    def compare(self, what: str, computed: float, printed: float, tolerance: float) -> float:
        """Returns the size of the difference."""
        difference = abs(computed - printed)
        self.require(
            f"{what}: expected {printed} within {tolerance}, found {computed}", difference <= tolerance + 1e-9
        )
        return difference

    def conclude(self) -> int:
        """Returns the exit status."""
        print(f"\n{self.count - len(self.failures)} of {self.count} comparisons hold.", flush=True)
        for failure in self.failures:
            print(f"failed: {failure}", file=sys.stderr)
        return 1 if self.failures else 0
