"""Recomputes the parameter tables of Lepoint and Naehrig (2014).

The paper is "A Comparison of the Homomorphic Encryption Schemes FV and YASHE". The constants here are what
it prints; every other figure comes from hetool.
"""

import math
import sys

from binary import estimate
from comparison import Verdict, chart, heading, paragraph, row

SIGMA = 8
LATTICE_DIMENSIONS = (1000, 5000, 10000, 15000, 20000, 25000, 30000, 40000, 50000, 60000)
RING_DIMENSIONS = (1024, 2048, 4096, 8192, 16384)
# Simulating the last column would take several minutes an entry.
SIMULATED_UP_TO = 10000

TABLE_1 = {
    64: (1.00851, 1.00896, 1.00918, 1.00931, 1.00940, 1.00948, 1.00954, 1.00964, 1.00972, 1.00979),
    80: (1.00763, 1.00799, 1.00811, 1.00826, 1.00833, 1.00839, 1.00846, 1.00851, 1.00857, 1.00862),
    128: (1.00592, 1.00609, 1.00619, 1.00624, 1.00628, 1.00629, 1.00634, 1.00638, 1.00641, 1.00644),
}
TABLE_1_OUTLIER = (80, 10000)
TABLE_2 = (47.5, 95.4, 192.0, 392.1, 799.6)
TABLE_2_LINDNER_PEIKERT = (40.6, 79.4, 157.0, 312.2, 622.7)
TABLE_3_YASHE = {
    0: (20, 21, 22, 23, 24),
    1: (62, 64, 66, 68, 70),
    10: (265, 286, 306, 326, 346),
    50: (1150, 1250, 1350, 1450, 1550),
}
TABLE_3_FV = {
    0: (19, 20, 21, 22, 23),
    1: (40, 43, 46, 49, 52),
    10: (229, 250, 271, 292, 313),
    50: (1069, 1170, 1271, 1372, 1473),
}
# For each index, the dimension and the slots modulo 2.
TABLE_7 = {
    28679: (23040, 960),
    31775: (24000, 1200),
    32767: (27000, 1800),
    36873: (23040, 960),
    37449: (23328, 1296),
    65535: (32768, 2048),
}


def table_1(verdict: Verdict) -> list[str]:
    """Like the functions after it, prints its part of the paper and returns the errata there."""
    heading("Table 1: the least root Hermite factor within 2^lambda nodes")
    row("lattice dimension m", LATTICE_DIMENSIONS)
    differences = {}
    block_sizes = []
    for bits, printed in TABLE_1.items():
        runs = [
            estimate(model="bkz2", lattice_dim=m, security=bits, simulate=m <= SIMULATED_UP_TO)
            for m in LATTICE_DIMENSIONS
        ]
        row(f"lambda = {bits:<5}printed", (f"{factor:.5f}" for factor in printed))
        row(f"{'':14}computed", (f"{run['root_hermite_factor']:.5f}" for run in runs))
        row(f"{'':14}block size", (run["block_size"] for run in runs))
        row(f"{'':14}rounds", (run["rounds"] for run in runs))
        for m, run, factor in zip(LATTICE_DIMENSIONS, runs, printed, strict=True):
            tolerance = 8e-5 if (bits, m) == TABLE_1_OUTLIER else 4e-5
            differences[bits, m] = verdict.compare(
                f"Table 1, lambda = {bits}, m = {m}", run["root_hermite_factor"], factor, tolerance
            )
            block_sizes.append(run["block_size"])
    outlier = differences.pop(TABLE_1_OUTLIER)
    paragraph(
        f"Simulated up to m = {SIMULATED_UP_TO}, and in closed form beyond. Largest difference, but for "
        f"{TABLE_1_OUTLIER}: {max(differences.values()):.1e}."
    )
    return [
        f"Section 3.2 tries block sizes from 100 on, but Table 1 needs them down to {min(block_sizes)}.",
        f"Table 1's entry for (lambda, m) = {TABLE_1_OUTLIER} is {outlier:.0e} too low, and out of line "
        "with its neighbours.",
    ]


def figure_2(verdict: Verdict) -> list[str]:
    heading("Figure 2: the least root Hermite factor within 2^80 nodes")
    dimensions = range(1000, 65001, 2000)
    settings = {"x": ("cn11", 10), "+": ("cn11", 1), "o": ("cn13", 10), "*": ("cn13", 1)}
    curves = {
        mark: [
            estimate(model="bkz2", lattice_dim=m, security=80, enumeration=fit, block_step=step)[
                "root_hermite_factor"
            ]
            for m in dimensions
        ]
        for mark, (fit, step) in settings.items()
    }
    row("lattice dimension m", dimensions[::4])
    for mark, (fit, step) in settings.items():
        row(f"{mark} {fit.upper()}, block step {step}", (f"{factor:.5f}" for factor in curves[mark][::4]))
    print()
    chart(curves, (f"m = {dimensions[0]}", str(dimensions[-1])))
    paragraph(
        "The paper prints no values for these curves. Steps of 10 give its plateaus; they take their costs "
        "from the fits here, and from Chen and Nguyen's tables in the paper."
    )
    for above, below in ("x+", "o*", "+*"):
        verdict.require(
            f"Figure 2: expected {settings[above]} nowhere below {settings[below]}",
            all(high >= low for high, low in zip(curves[above], curves[below], strict=True)),
        )
    return [
        "The fit to CN11 in Figure 3 must be read as 0.004 b^2 - 0.33 b + 35. With + 0.33 b, one block of "
        "100 would cost 2^108 nodes."
    ]


def table_2(verdict: Verdict) -> list[str]:
    heading(f"Table 2: the largest log2 q for 80 bits, with sigma = {SIGMA}")
    row("ring dimension n", RING_DIMENSIONS)
    runs = [estimate(model="bkz2", ring_dim=n, security=80, sigma=SIGMA) for n in RING_DIMENSIONS]
    summary = []
    for name, key, printed, tolerance in (
        ("Lindner-Peikert", "lindner_peikert_max_log2_q", TABLE_2_LINDNER_PEIKERT, 0.1),
        ("BKZ 2.0", "max_log2_q", TABLE_2, 1.2),
    ):
        row(f"{name:<17}printed", printed)
        row(f"{'':17}computed", (run[key] for run in runs))
        worst = max(
            verdict.compare(f"Table 2, {name}, n = {n}", run[key], value, tolerance)
            for n, run, value in zip(RING_DIMENSIONS, runs, printed, strict=True)
        )
        summary.append(f"{worst:.1f} for {name}")
    paragraph(f"Largest difference in bits: {', '.join(summary)}.")
    return [
        "The logarithm in alpha = sqrt(-log(epsilon) / pi) is the natural one.",
        f'The "standard deviation" of {SIGMA} is used as a Gaussian\'s width, which makes the standard '
        f"deviation {SIGMA / math.sqrt(2 * math.pi):.1f}.",
    ]


def least_moduli(scheme: str, depth: int, word_bits: int) -> list[int]:
    runs = (
        estimate(model="bkz2", scheme=scheme, ring_dim=n, depth=depth, word_bits=word_bits, sigma=SIGMA)
        for n in RING_DIMENSIONS
    )
    return [math.ceil(run["min_log2_q"]) for run in runs]


def compare_moduli(
    verdict: Verdict, what: str, computed: list[int], printed: tuple[int, ...], tolerance: int
) -> float:
    return max(
        verdict.compare(f"Table 3, {what}, n = {n}", ours, theirs, tolerance)
        for n, ours, theirs in zip(RING_DIMENSIONS, computed, printed, strict=True)
    )


def table_3(verdict: Verdict) -> list[str]:
    heading(f"Table 3: the least log2 q for L levels, with sigma = {SIGMA}, t = 2 and w = 2^32")
    row("ring dimension n", RING_DIMENSIONS)
    worst_yashe = worst_fv = 0.0
    for depth, printed in TABLE_3_YASHE.items():
        computed = least_moduli("yashe", depth, 32)
        row(f"YASHE, L = {depth:<4}printed", printed)
        row(f"{'':15}computed", computed)
        worst_yashe = max(worst_yashe, compare_moduli(verdict, f"YASHE, L = {depth}", computed, printed, 1))
    shortfalls = []
    for depth, printed in TABLE_3_FV.items():
        as_written, small_words = least_moduli("fv", depth, 32), least_moduli("fv", depth, 5)
        row(f"FV, L = {depth:<7}printed", printed)
        row(f"{'':15}as written", as_written)
        row(f"{'':15}with w = 32", small_words)
        worst_fv = max(worst_fv, compare_moduli(verdict, f"FV, L = {depth}, w = 32", small_words, printed, 0))
        if depth > 0:
            shortfalls += [ours - theirs for ours, theirs in zip(as_written, printed, strict=True)]
    paragraph(f"Largest difference in bits: {worst_yashe:.0f} for YASHE, {worst_fv:.0f} for FV with w = 32.")
    span = min(shortfalls), max(shortfalls)
    verdict.require(f"Table 3, FV as written: expected 3 to 21 bits more, found {span}", span == (3, 21))
    return [
        f"For L >= 1, Table 3's moduli for FV are {span[0]} to {span[1]} bits smaller than its own bound "
        "asks. They match w = 32, not the stated w = 2^32."
    ]


def table_7(verdict: Verdict) -> list[str]:
    heading("Table 7: every ring from index 19000 to 40000 with 900 slots or more modulo 2, and index 65535")
    rings = [*estimate(cyclotomic="19000..40000", slots=900)["rings"], estimate(cyclotomic=65535)]
    found = {ring["cyclotomic_index"]: (ring["ring_dimension"], ring["slots"]) for ring in rings}
    indices = sorted(found.keys() | TABLE_7.keys())
    row("index d", indices)
    for position, name in enumerate(("dimension n", "slots")):
        for label, table in ((f"{name:<14}printed", TABLE_7), (f"{'':14}computed", found)):
            row(label, (table[index][position] if index in table else "-" for index in indices))
    for index, printed in TABLE_7.items():
        verdict.require(
            f"Table 7, d = {index}: expected {printed}, found {found.get(index)}", found.get(index) == printed
        )
    missed = ", ".join(f"{index} ({found[index][1]} slots)" for index in indices if index not in TABLE_7)
    paragraph(f"The paper's list misses {missed or 'no ring'}.")
    misprint = estimate(cyclotomic=65536)
    errata = [
        f"Set III's index 65536 has {misprint['slots']} slot modulo 2. It is a misprint for 65535, which has "
        f"the same dimension and the {found[65535][1]} slots that the set claims."
    ]
    if missed:
        errata.append(f"Table 7 is not exhaustive: it lacks {missed}.")
    return errata


def main() -> int:
    print("Lepoint and Naehrig (2014), as printed and as hetool computes it")
    verdict = Verdict()
    errata = [line for part in (table_1, figure_2, table_2, table_3, table_7) for line in part(verdict)]
    heading("Errata, and readings that the paper leaves open")
    for line in errata:
        paragraph(line, bullet="- ")
    return verdict.conclude()


if __name__ == "__main__":
    sys.exit(main())
