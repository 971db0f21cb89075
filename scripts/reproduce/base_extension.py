"""Vollmer, Bigou and Tisserand (2023), on a hierarchical approach to RNS base extension."""

import os
import sys
from dataclasses import dataclass

from binary import report
from comparison import Verdict, heading, paragraph, row

# The count of primes, and their bits.
Size = tuple[int, int]

# Slowest first. A CPU that runs one runs those before it.
BACKENDS = ("portable", "avx2", "avx512")
FLAT = 1
# Microseconds and kilobits for each column count.
TABLE_1: dict[Size, dict[int, tuple[float, float]]] = {
    (12, 62): {FLAT: (2.74, 9.53), 2: (3.47, 5.86), 3: (2.72, 5.14), 4: (2.35, 5.15), 6: (1.96, 5.92)},
    (26, 30): {FLAT: (10.21, 20.32), 2: (12.67, 11.38), 13: (4.26, 11.6)},
    (25, 62): {FLAT: (9.53, 39.65), 5: (6.61, 15.33)},
}
FIGURE_1_BASELINE = (53, 30)
FIGURE_1_SIZES = ((54, 30), (56, 29))


@dataclass(frozen=True)
class Result:
    backend: str
    size: Size
    columns: int
    chosen: bool
    microseconds: float
    kilobits: float
    table_bytes: int


# What one run of the suite gives.
Run = list[Result]


def measure() -> Run:
    return [
        Result(
            backend=result["simd"],
            size=(round(result["primes"]), round(result["prime_bits"])),
            columns=round(result["columns"]),
            chosen=result["name"] == "fastest",
            microseconds=1e6 * result["seconds"] / result["ring_dimension"],
            kilobits=result["constant_bits"] / 1000,
            table_bytes=round(result["table_bytes"]),
        )
        for result in report("bench", "base-extension", "--threads", 1)["results"]
    ]


def measure_each_backend() -> list[Run]:
    """The default back end, then each slower one."""
    runs = [measure()]
    (default,) = {result.backend for result in runs[0]} & set(BACKENDS)
    for backend in reversed(BACKENDS[: BACKENDS.index(default)]):
        os.environ["HETOOL_SIMD"] = backend
        runs.append(measure())
    return runs


def by_columns(run: Run, size: Size) -> dict[int, Result]:
    return {result.columns: result for result in run if result.size == size and not result.chosen}


def distinct(runs: list[Run], size: Size) -> list[Run]:
    """A run for each back end that took this size. Wide primes always take the same one."""
    return list({by_columns(run, size)[FLAT].backend: run for run in runs}.values())


def title(size: Size) -> str:
    return f"{size[0]} x {size[1]} bits"


def column_name(columns: int) -> str:
    return "flat" if columns == FLAT else f"c = {columns}"


def print_times(results: list[Result], flat: Result) -> None:
    row(f"  {flat.backend}", (f"{result.microseconds:.3f}" for result in results))
    row("    over flat", (f"{result.microseconds / flat.microseconds:.2f}" for result in results))


def table_1_times(runs: list[Run]) -> None:
    heading("Table I: microseconds for one coefficient, on one thread")
    for size, printed in TABLE_1.items():
        times = [time for time, _ in printed.values()]
        row(title(size), map(column_name, printed))
        row("  printed", times)
        row("    over flat", (f"{time / times[0]:.2f}" for time in times))
        for run in distinct(runs, size):
            ours = by_columns(run, size)
            print_times([ours[columns] for columns in printed], ours[FLAT])
            row(
                "    printed over ours",
                (f"{time / ours[columns].microseconds:.1f}" for columns, (time, _) in printed.items()),
            )
    paragraph(
        "The paper times GMP on a Core i7-9850H. Both of our methods add products without reducing each, "
        "so a hierarchy saves only where a row's primes pack into fewer limbs than there are primes."
    )


def table_1_sizes(run: Run, verdict: Verdict) -> None:
    heading("Table I: kilobits of constants")
    for size, printed in TABLE_1.items():
        ours = by_columns(run, size)
        kilobits = {columns: figure for columns, (_, figure) in printed.items()}
        row(title(size), map(column_name, printed))
        row("  printed", kilobits.values())
        row("  ours", (f"{ours[columns].kilobits:.2f}" for columns in printed))
        row("    over printed", (f"{ours[c].kilobits / figure:.2f}" for c, figure in kilobits.items()))
        row(f"  bytes, {ours[FLAT].backend}", (ours[columns].table_bytes for columns in printed))
        for columns, figure in kilobits.items():
            what = f"the constants of {title(size)}, {column_name(columns)}"
            verdict.compare(what, ours[columns].kilobits, figure, 0.04 * figure)
    paragraph(
        "Ours give each residue its prime's full width; the printed sizes are about a bit less for each. "
        "Bytes are all that the kernel reads: whole words, with the constants of each prime."
    )


def figure_1(runs: list[Run]) -> None:
    heading(
        f"Figure 1: microseconds and tables by columns, over the flat extension of {title(FIGURE_1_BASELINE)}"
    )
    flat = by_columns(runs[0], FIGURE_1_BASELINE)[FLAT]
    for size in FIGURE_1_BASELINE, *FIGURE_1_SIZES:
        ours = by_columns(runs[0], size)
        row(title(size), map(column_name, ours))
        for run in runs:
            print_times(list(by_columns(run, size).values()), by_columns(run, FIGURE_1_BASELINE)[FLAT])
        row("  kilobits", (f"{result.kilobits:.2f}" for result in ours.values()))
        row("    over flat", (f"{result.kilobits / flat.kilobits:.2f}" for result in ours.values()))
        row(f"  bytes, {flat.backend}", (result.table_bytes for result in ours.values()))


def time_saved(run: Run, size: Size, columns: int) -> int:
    """In percent of the figure's flat extension."""
    flat = by_columns(run, FIGURE_1_BASELINE)[FLAT]
    return round(100 * (1 - by_columns(run, size)[columns].microseconds / flat.microseconds))


def figure_1_savings(runs: list[Run], verdict: Verdict) -> None:
    heading("Figure 1: the percentages saved that the text gives; a negative one is a loss")
    flat = by_columns(runs[0], FIGURE_1_BASELINE)[FLAT]
    row("", ("printed", *(by_columns(run, FIGURE_1_BASELINE)[FLAT].backend for run in runs)))
    row("time, k = 54, c = 9", (53, *(time_saved(run, (54, 30), 9) for run in runs)))
    largest = (max(time_saved(run, size, size[0] // 2) for size in FIGURE_1_SIZES) for run in runs)
    row("time, c = k / 2, at best", (80, *largest))
    for size, columns, printed in ((54, 30), 9, 71), ((56, 29), 7, 73):
        saved = [100 * (1 - by_columns(run, size)[columns].kilobits / flat.kilobits) for run in runs]
        label = f"constants, k = {size[0]}, c = {columns}"
        row(label, (printed, *map(round, saved)))
        verdict.compare(label, saved[0], printed, 2)


def choices(runs: list[Run]) -> None:
    heading("What the engine chooses, and its time over the flat extension's")
    row("", ("back end", "choice", "us", "over flat"), 11)
    for size in dict.fromkeys(result.size for result in runs[0]):
        for run in distinct(runs, size):
            (ours,) = (result for result in run if result.size == size and result.chosen)
            ratio = ours.microseconds / by_columns(run, size)[FLAT].microseconds
            row(
                title(size),
                (ours.backend, column_name(ours.columns), f"{ours.microseconds:.3f}", f"{ratio:.2f}"),
                11,
            )


def main() -> int:
    verdict = Verdict()
    runs = measure_each_backend()
    table_1_times(runs)
    table_1_sizes(runs[0], verdict)
    figure_1(runs)
    figure_1_savings(runs, verdict)
    choices(runs)
    return verdict.conclude()


if __name__ == "__main__":
    sys.exit(main())
