"""Bajard, Eynard, Hasan, Martins, Sousa and Zucca (2017), "Efficient reductions in cyclotomic rings"."""

import sys

from binary import bench, milliseconds
from comparison import Verdict, heading, paragraph, row
from reductions import reproduce_reductions

METHODS = (("bgv", "sparse"), ("bgv", "montgomery"), ("bfv", "sparse"), ("bfv", "montgomery"))
# The depths that were observed, in the order of METHODS.
TABLE_3 = {
    4369: (1, 1, 4, 3),
    13107: (4, 4, 17, 10),
    21845: (10, 10, 40, 22),
    32767: (17, 17, 66, 39),
    65535: (21, 21, 80, 45),
}
# The most that the sparse and the Montgomery reduction gained over Barrett's.
SPEED_UPS = {"bfv": (1.37, 1.37), "bgv": (1.24, 1.32)}


def flags(scheme: str, reduction: str) -> tuple[str, ...]:
    return "--scheme", scheme, "--reduction", reduction


def figures_2_and_3() -> None:
    for scheme, printed in SPEED_UPS.items():
        heading(f"Figure {2 if scheme == 'bfv' else 3}: the first product under {scheme}, on one thread")
        row("", ("barrett ms", "sparse", "montgomery"), 12)
        gains = []
        for index in TABLE_3:
            plain, *others = (
                milliseconds(f"cyclo-{index}", *flags(scheme, reduction))["multiply_relin"]
                for reduction in ("barrett", "sparse", "montgomery")
            )
            gains.append([plain / other for other in others])
            row(f"m = {index}", (f"{plain:.1f}", *(f"{gain:.2f} x" for gain in gains[-1])), 12)
        best = [max(column) for column in zip(*gains, strict=True)]
        row("at most, printed", ("", *printed), 12)
        row("  ours", ("", *(f"{gain:.2f}" for gain in best)), 12)
        row("  printed / ours", ("", *(f"{a / b:.2f}" for a, b in zip(printed, best, strict=True))), 12)


def table_3(verdict: Verdict) -> None:
    heading("Table 3: squarings that decrypt, with 62-bit primes and sigma = 2 sqrt(n)")
    row("", ("BGV", "BGV M", "FV", "FV M"))
    for index, printed in TABLE_3.items():
        ours = [bench(f"cyclo-{index}", *flags(*method), squarings=True)[-1]["depth"] for method in METHODS]
        row(f"m = {index}, printed", printed)
        row("  ours", (f"{depth:.0f}" for depth in ours))
        row("  printed / ours", (f"{a / max(b, 1):.2f}" for a, b in zip(printed, ours, strict=True)))
        for method, wanted, depth in zip(METHODS, printed, ours, strict=True):
            verdict.require(f"the depth of {method} at m = {index}", depth >= min(0.9 * wanted, wanted - 1))
    paragraph(
        "The paper's BGV drops a whole prime at each level, and ours only the bits that it must. Its FV M is "
        "in Montgomery form throughout; ours is the mixed form that it then recommends, which costs no depth."
    )


def main() -> int:
    verdict = Verdict()
    reproduce_reductions(verdict)
    figures_2_and_3()
    table_3(verdict)
    return verdict.conclude()


if __name__ == "__main__":
    sys.exit(main())
