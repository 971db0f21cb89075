"""Bajard, Eynard, Martins, Sousa and Zucca (2020), "An asymptotically faster version of FV supported on
HPR"."""

import math
import os
import random
import sys
import tempfile
from pathlib import Path

from binary import bench, milliseconds, report, run
from comparison import Verdict, beside, heading, paragraph, row

MULTIPLIERS = ("hpr", "behz", "hps")
# The ring dimension, k and d.
TABLE_2 = {"A": (2**13, 1, 5), "B": (2**14, 3, 3), "C": (2**15, 3, 6), "D": (2**16, 3, 12)}
# In the order of MULTIPLIERS.
DECRYPTION = {
    "A": (0.75, 2.64, 2.36),
    "B": (6.46, 12.8, 12.1),
    "C": (14.7, 64.5, 58.5),
    "D": (33.2, 285, 267),
}
PRODUCT = {"A": (56.7, 41.6, 50), "B": (267, 254, 294), "C": (1597, 1615, 1948), "D": (9613, 15345, 19316)}
# It has a slot for each coefficient on all four rings.
PLAIN_MODULUS = 786433


def preset(name: str) -> str:
    return f"hpr-{name.lower()}"


def product_counts(multiplier: str, k: int, d: int) -> tuple[int, int]:
    """By Table I: the transforms, and the other operations on each coefficient."""
    primes = k * d
    if multiplier == "hpr":
        products = (2 * d**2 + 8 * d + 4) * k**2 + (5 * d**2 + 28 * d + 8) * k + 2 * d**2 + 10 * d
        return 2 * d * k**2 + (23 * d + 4) * k + 7 * d + 2, products + 4 * k + 4
    extra = 17 if multiplier == "behz" else 14 + 10 * primes + 13
    return primes**2 + 16 * primes + 7, 12 * primes**2 + 35 * primes + extra


def product_cost(multiplier: str, dimension: int, k: int, d: int) -> float:
    transforms, others = product_counts(multiplier, k, d)
    return transforms * math.log2(dimension) + others


def tables_1_and_2(verdict: Verdict) -> None:
    heading("Table I on the sets of Table II: transforms / other operations per coefficient, in a product")
    row("", MULTIPLIERS, 14)
    for name, (_, k, d) in TABLE_2.items():
        row(f"set {name}", ("{} / {}".format(*product_counts(method, k, d)) for method in MULTIPLIERS), 14)
    paragraph("Decryption takes 2 k transforms under HPR, and 2 k d under the others.")

    heading("Table II: k x d")
    row("", ("printed", "preset", "least cost"), 12)
    for name, (dimension, k, d) in TABLE_2.items():
        ours = report("paramgen", "--preset", preset(name))
        divisors = [other for other in range(1, k * d) if k * d % other == 0]
        best = min(divisors, key=lambda other: product_cost("hpr", dimension, other, k * d // other))
        shape = f"{len(ours['moduli'])} x {ours['digits']}"
        row(f"set {name}", (f"{k} x {d}", shape, f"{best} x {k * d // best}"), 12)
        verdict.require(f"the shape of set {name}", shape == f"{k} x {d}")


def table_3(verdict: Verdict) -> None:
    ours = {
        name: [milliseconds(preset(name), "--multiplier", method) for method in MULTIPLIERS]
        for name in TABLE_2
    }
    for title, operation, printed in (
        ("decryption", "decrypt", DECRYPTION),
        ("the first product and its relinearisation", "multiply_relin", PRODUCT),
    ):
        heading(f"Table III: milliseconds on one thread for {title}")
        row("", MULTIPLIERS)
        for name, times in ours.items():
            beside(f"set {name}", printed[name], [each[operation] for each in times])
    beside(
        "D over A",
        [round(last / first) for first, last in zip(PRODUCT["A"], PRODUCT["D"], strict=True)],
        [
            last["multiply_relin"] / first["multiply_relin"]
            for first, last in zip(ours["A"], ours["D"], strict=True)
        ],
    )
    paragraph("The paper's products assume the short key samples of its Remark 2, which ours do without.")
    for name in "CD":
        hpr, *others = (each["decrypt"] for each in ours[name])
        verdict.require(f"HPR decrypts fastest on set {name}", hpr < min(others))


def depths(verdict: Verdict) -> None:
    heading(
        "Squarings that decrypt (that our bound promises), and the mean milliseconds of one on all threads"
    )
    row("", MULTIPLIERS, 18)
    for name in TABLE_2:
        chains = [bench(preset(name), "--multiplier", method, squarings=True)[1:] for method in MULTIPLIERS]
        cells = (
            f"{len(chain)} ({sum(step['predicted_budget_bits'] >= 1 for step in chain)})"
            f"{1000 * sum(step['seconds'] for step in chain) / len(chain):6.0f}"
            for chain in chains
        )
        row(f"set {name}", cells, 18)
        verdict.compare(f"the depths on set {name}", max(map(len, chains)), min(map(len, chains)), 1)


def plaintexts(verdict: Verdict) -> None:
    heading(f"y = (a b + 1) a modulo {PLAIN_MODULUS}, on a full batch, from paramgen to decrypt")
    row("", MULTIPLIERS)
    program = ("-e", "y = (a * b + 1) * a")
    for name, (dimension, _, _) in TABLE_2.items():
        rows = [(random.randrange(PLAIN_MODULUS), random.randrange(PLAIN_MODULUS)) for _ in range(dimension)]
        Path("in.csv").write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in rows))
        expected = "y\n" + "".join(f"{(a * b + 1) * a % PLAIN_MODULUS}\n" for a, b in rows)
        cells = []
        for method in MULTIPLIERS:
            flags = ("--multiplier", method, "--plain-modulus", PLAIN_MODULUS, "--type", "mod")
            run("paramgen", "--preset", preset(name), *program, *flags, "-o", "params.json")
            run("keygen", "--params", "params.json", "-o", "keys", "--force", "--allow-weak")
            run("encrypt", "--allow-weak", "--key", "keys/public.key", "in.csv", "-o", "in.ct")
            run("eval", *program, "--key", "keys/eval.key", "in.ct", "-o", "out.ct")
            is_right = run("decrypt", "--key", "keys/secret.key", "out.ct") == expected
            verdict.require(f"{method} on set {name}", is_right)
            cells.append("right" if is_right else "wrong")
        row(f"set {name}", cells)


def main() -> int:
    random.seed(2020)
    verdict = Verdict()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        tables_1_and_2(verdict)
        table_3(verdict)
        plaintexts(verdict)
        depths(verdict)
    return verdict.conclude()


if __name__ == "__main__":
    sys.exit(main())
