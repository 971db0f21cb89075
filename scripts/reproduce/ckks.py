"""Cheon, Han, Kim, Kim and Song (2018), "A Full RNS Variant of Approximate Homomorphic Encryption"."""

import math
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from binary import estimate, report, run
from comparison import Verdict, heading, paragraph, row

# Each is 2^55 + 1 plus this many times 2^16.
LISTED_PRIMES = (8, 19, -23, 25, 29, -65, -67, 68, -70, 73, 80, -86, -91, 94, -97)
OPERATIONS = ("encrypt", "decrypt", "add", "multiply_constant", "multiply_relin")
TABLE_1 = {5: (31, 4.6, 2.9, 25, 85), 10: (58, 7.8, 4.3, 44, 164), 15: (177, 10, 15.5, 125, 563)}
FOLDS = 5

Table = list[list[float]]


def write(path: str, names: str, rows: Iterable[Sequence[float]]) -> None:
    Path(path).write_text("\n".join([names, *(",".join(map(repr, cells)) for cells in rows)]) + "\n")


def numbers(text: str) -> Table:
    return [[float(cell) for cell in line.split(",")] for line in text.splitlines()[1:]]


def make_keys(*arguments: object) -> dict[str, Any]:
    # The paper floods no result.
    parameters = report("paramgen", *arguments, "--no-sharing", "-o", "params.json")
    run("keygen", "--params", "params.json", "-o", "keys", "--force", "--allow-weak")
    return parameters


def evaluate(*circuit: object) -> tuple[Table, float]:
    """Encrypts in.csv, and returns the result and the seconds that eval takes on one thread."""
    run("encrypt", "--allow-weak", "--key", "keys/public.key", "in.csv", "-o", "in.ct")
    start = time.perf_counter()
    run("eval", *circuit, "--threads", 1, "--key", "keys/eval.key", "in.ct", "-o", "out.ct")
    seconds = time.perf_counter() - start
    return numbers(run("decrypt", "--key", "keys/secret.key", "out.ct")), seconds


def appendix_b(verdict: Verdict) -> None:
    heading("Appendix B: primes that approximate 2^k to eta bits, at dimension 32768")
    row("k, eta", ("printed", "ours"))
    for bits, within, printed, count in (61, 37, 22, 23), (55, 31, 33, 33), (49, 25, 26, 26):
        primes = [int(text) for text in estimate(ring_dim=32768, primes_near=bits, within=within)["primes"]]
        row(f"{bits}, {within}", (printed, len(primes)))
        verdict.compare(f"the primes near 2^{bits}", len(primes), count, 0)
        if bits == 55:
            verdict.require(
                "the listed primes", primes[:15] == [2**55 + 1 + k * 2**16 for k in LISTED_PRIMES]
            )
    paragraph("The first count is a misprint. The 15 listed primes are the nearest to 2^55.")


def table_1() -> None:
    heading("Table 1: milliseconds on one thread, with the paper's 55- and 61-bit primes")
    row("", ("Enc", "Dec", "Add", "Cmult", "Mult&RS"))
    for levels, printed in TABLE_1.items():
        results = report("bench", "ckks", "--preset", f"ckks-l{levels}", "--threads", 1)["results"]
        seconds = {result["name"]: result["seconds"] for result in results}
        row(f"L = {levels}, printed", printed)
        row("  ours", (f"{1000 * seconds[name]:.1f}" for name in OPERATIONS))
    paragraph("Ours include encoding and decoding to over 100 bits. Only their NTT has a vector kernel.")


def figure_1(verdict: Verdict) -> None:
    heading("Figure 1: bits of precision after each squaring of values in [-1, 1], with ckks-l10")
    make_keys("--preset", "ckks-l10", "--rows", 1)
    write("in.csv", "x", ([1 - random.random() / 2**16] for _ in range(16384)))
    run("encrypt", "--allow-weak", "--key", "keys/public.key", "--type", "real[-1,1]", "in.csv", "-o", "0.ct")
    # Appendix A, for a weight of 64 and sigma 3.2.
    root = math.sqrt(32768)
    error = (8 * math.sqrt(2) * 3.2 * 32768 + 6 * 3.2 * root + 16 * 3.2 * 8 * root) / 2**55
    row("level", ("paper's", "our bound", "measured"), 11)
    for level in range(11):
        if level > 0:
            run("eval", "-e", "x = x * x", "--key", "keys/eval.key", f"{level - 1}.ct", "-o", f"{level}.ct")
            error = 2 * error + root / math.sqrt(3) * (3 + 8 * 8) / 2**55 + 2**-31
        facts = report("inspect", f"{level}.ct", "--key", "keys/secret.key")
        bound, measured = facts["predicted_budget_bits"], facts["measured_budget_bits"]
        row(str(level), (f"{-math.log2(error):.1f}", bound, measured), 11)
        verdict.require(f"the bound at level {level}", bound <= measured)
    paragraph(
        "The figure prints no values, so its bound is computed from Appendix A, with 2^-31 for a prime "
        "that is not the scale. Exact scales lose nothing there. Ours are relative to the radius of "
        "the range."
    )


def table_2(verdict: Verdict) -> None:
    heading("Table 2: functions on 8192 values to 32 bits; ours at 128 bits of security, with the files")
    row("", ("dimension", "log2 qp", "bits", "ms", "printed ms"), 11)
    functions: list[tuple[str, float, float, Callable[[float], float], int]] = [
        ("inv", 0.5, 1.5, lambda x: 1 / x, 167),
        ("exp", -1, 1, math.exp, 164),
        ("sigmoid", -1, 1, lambda x: 1 / (1 + math.exp(-x)), 161),
    ]
    for name, low, high, exact, printed in functions:
        program = f"input x: real[{low},{high}]; y = {name}(x)"
        parameters = make_keys("-e", program, "--precision", 32, "--slots", 8192)
        values = [low + (high - low) * index / 8191 for index in range(8192)]
        write("in.csv", "x", ([x] for x in values))
        result, seconds = evaluate("-e", program)
        bits = -math.log2(max(abs(y - exact(x)) for x, (y,) in zip(values, result, strict=True)))
        verdict.require(f"32 bits of {name}", bits >= 32)
        figures = (
            parameters["ring_dimension"],
            parameters["log2_qp"],
            f"{bits:.1f}",
            round(1000 * seconds),
            printed,
        )
        row(name, figures, 11)


def table_3(verdict: Verdict) -> None:
    heading("Table 3: statistics of 8192 values; ours with the files")
    row("", ("dimension", "log2 qp", "ms", "printed ms"), 11)
    values = [random.uniform(-1, 1) for _ in range(8192)]
    write("in.csv", "x", ([x] for x in values))
    for name, exact, printed in (
        ("mean", statistics.mean(values), 307),
        ("var", statistics.pvariance(values), 518),
    ):
        program = f"input x: real[-1,1]; y = {name}(x)"
        parameters = make_keys("-e", program, "--rows", 8192)
        result, seconds = evaluate("-e", program)
        verdict.compare(name, result[0][0], exact, 2**-20)
        row(name, (parameters["ring_dimension"], parameters["log2_qp"], round(1000 * seconds), printed), 11)


def area_under_curve(weights: Sequence[float], rows: Table) -> float:
    def scores(label: int) -> list[float]:
        return [
            sum(w * x for w, x in zip(weights[1:], cells, strict=False))
            for cells in rows
            if cells[-1] == label
        ]

    return statistics.mean((a > b) + (a == b) / 2 for a in scores(1) for b in scores(0))


def cross_validate(rows: Table, verdict: Verdict) -> tuple[float, float, float]:
    """Returns the mean AUC, the largest relative gap between a weight and --clear, and the median time."""
    areas, gaps, times = [], [], []
    settings = ("--set", "label=y", "--set", "iterations=5")
    for fold in range(FOLDS):
        names = ",".join([*(f"x{index}" for index in range(len(rows[0]) - 1)), "y"])
        write("in.csv", names, (cells for index, cells in enumerate(rows) if index % FOLDS != fold))
        make_keys("--circuit", "logreg", *settings, "--columns-from", "in.csv", "--fit-ranges")
        (weights,), seconds = evaluate("logreg")
        (exact,) = numbers(run("eval", "logreg", "--clear", *settings, "--fit-ranges", "in.csv"))
        gaps.append(max(abs(a - b) for a, b in zip(weights, exact, strict=True)) / max(map(abs, exact)))
        areas.append(area_under_curve(weights, rows[fold::FOLDS]))
        times.append(seconds)
    verdict.require("weights within 2^-10 of --clear", max(gaps) <= 2**-10)
    return statistics.mean(areas), max(gaps), statistics.median(times)


def table_4(folder: Path, verdict: Verdict) -> None:
    heading("Table 4: five iterations of logistic regression, on five folds; ours at 128 bits of security")
    row("", ("AUC", "printed", "log2 gap", "seconds", "printed"))
    for name, printed, least, printed_seconds in (
        ("lbw", 0.62, 0.62, 109),
        ("uis", 0.59, 0.59, 110),
        ("edin", "", 0.94, ""),
    ):
        rows = [
            [float(cell) for cell in line.split()]
            for line in (folder / f"{name}.txt").read_text().splitlines()
        ]
        area, gap, seconds = cross_validate(rows, verdict)
        verdict.require(f"an AUC of {least} on {name}", area >= least)
        row(name, (f"{area:.3f}", printed, f"{math.log2(gap):.1f}", f"{seconds:.1f}", printed_seconds))


def main() -> int:
    folders = [Path(argument).resolve() for argument in sys.argv[1:]]
    random.seed(2018)
    verdict = Verdict()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        appendix_b(verdict)
        table_1()
        figure_1(verdict)
        table_2(verdict)
        table_3(verdict)
        for folder in folders:
            table_4(folder, verdict)
    return verdict.conclude()


if __name__ == "__main__":
    sys.exit(main())
