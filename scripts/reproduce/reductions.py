"""Bajard, Eynard, Hasan, Martins, Sousa and Zucca (2017), "Efficient reductions in cyclotomic rings"."""

import sys
from typing import Any, NamedTuple

from binary import report
from comparison import Verdict, heading, paragraph, row

Result = dict[str, Any]
# One back end's results, by the ring's index and then by name.
Results = dict[int, dict[str, Result]]


class Ring(NamedTuple):
    """A row of Table 1. The sparse multiple is Phi_d(X^(m/d)), where d is the inner index."""

    dimension: int
    slots: int
    inner_index: int
    degree: int
    alpha: int
    weight: int
    log2_a: int
    log2_n: int


TABLE_1 = {
    3855: Ring(2048, 128, 15, 2056, 7, 7, 4, 12),
    4369: Ring(4096, 256, 17, 4112, 15, 17, 5, 13),
    13107: Ring(8192, 512, 3, 8738, 545, 3, 11, 14),
    21845: Ring(16384, 1024, 5, 17476, 1091, 5, 12, 15),
    32767: Ring(27000, 1800, 7, 28086, 1085, 7, 12, 16),
    65535: Ring(32768, 2048, 15, 34952, 2183, 7, 13, 16),
}
# By the paper's count of multiplications, in Tables 1 and 2, for each ring above.
PREDICTED = {
    "sparse": (2.06, 2.05, 1.86, 1.86, 1.95, 1.85),
    "montgomery": (2.62, 2.62, 2.63, 2.63, 2.63, 2.63),
}
# Section 5 prints only the best that was measured.
BEST_MEASURED = {"sparse": 1.95, "montgomery": 2.55}
LEAST_SPEED_UP = 1.5
PRODUCTS = ("barrett", "sparse", "montgomery", "tensor")


def measure() -> dict[str, Results]:
    """Returns the results of each back end."""
    backends: dict[str, Results] = {}
    for result in report("bench", "reductions", "--threads", 1)["results"]:
        rings = backends.setdefault(result["simd"], {})
        rings.setdefault(int(result["index"]), {})[result["name"]] = result
    return backends


def our_ring(results: dict[str, Result]) -> Ring:
    barrett, sparse = results["reduce_barrett"], results["reduce_sparse"]
    alpha = int(sparse["degree"]) - sparse["ring_dimension"] - 1
    return Ring(
        dimension=sparse["ring_dimension"],
        slots=int(barrett["slots"]),
        inner_index=int(sparse["inner_index"]),
        degree=int(sparse["degree"]),
        alpha=alpha,
        weight=int(sparse["weight"]),
        log2_a=(2 * alpha).bit_length(),
        log2_n=int(barrett["transform_length"]).bit_length() - 1,
    )


def table_1(results: Results, verdict: Verdict) -> None:
    heading("Table 1: slots modulo 2, and the sparse multiples Phi_d(X^(m/d))")
    row("", ("n", "slots", "d", "degree", "alpha", "weight", "log2 A", "log2 N"))
    for index, printed in TABLE_1.items():
        ours = our_ring(results[index])
        row(f"m = {index}, printed", printed)
        row("  ours", ours)
        row("  ratio", (f"{a / b:.2f}" for a, b in zip(ours, printed, strict=True)))
        verdict.require(f"Table 1 for m = {index}: expected {printed}, found {ours}", ours == printed)


def speed_ups(backend: str, results: Results, verdict: Verdict) -> None:
    bits = round(results[min(results)]["reduce_barrett"]["log2_qp"])
    heading(f"Tables 1 and 2: speed-ups over Barrett's reduction, on {backend} with a prime of {bits} bits")
    row("m", TABLE_1)
    row("Barrett, microseconds", (f"{1e6 * results[m]['reduce_barrett']['seconds']:.0f}" for m in TABLE_1))
    best = {}
    for method, predicted in PREDICTED.items():
        ours = [results[index][f"reduce_{method}"]["speed_up"] for index in TABLE_1]
        best[method] = max(ours)
        row(f"{method}, predicted", predicted)
        row("  ours", (f"{value:.2f}" for value in ours))
        row("  ratio", (f"{a / b:.2f}" for a, b in zip(ours, predicted, strict=True)))
        verdict.require(
            f"a speed-up of {LEAST_SPEED_UP} for {method} on {backend}, found {min(ours)}",
            min(ours) >= LEAST_SPEED_UP,
        )
    print()
    row("the best measured", ("printed", "ours", "ratio"))
    for method, printed in BEST_MEASURED.items():
        row(method, (printed, f"{best[method]:.2f}", f"{best[method] / printed:.2f}"))


def products(backend: str, results: Results) -> None:
    heading(f"A whole ring product from coefficients, in microseconds for one prime on {backend}")
    row("m", TABLE_1)
    for method in PRODUCTS:
        found = [results[index].get(f"product_{method}") for index in TABLE_1]
        if any(found):
            row(method, (f"{1e6 * result['seconds']:.0f}" if result else "-" for result in found))


def reproduce_reductions(verdict: Verdict) -> None:
    """Prints Table 1 and the reductions' speed-ups beside ours."""
    backends = measure()
    table_1(next(iter(backends.values())), verdict)
    for backend, results in backends.items():
        speed_ups(backend, results, verdict)
        products(backend, results)
    print()
    paragraph(
        "A reduction starts from the transformed product, as in the paper, whose primes have 62 bits. "
        "The tensor transform needs no reduction, but only serves products of Fermat primes, and primes of "
        "up to 50 bits."
    )


def main() -> int:
    verdict = Verdict()
    reproduce_reductions(verdict)
    return verdict.conclude()


if __name__ == "__main__":
    sys.exit(main())
