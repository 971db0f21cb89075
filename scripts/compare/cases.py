"""What is compared, with which peers, and the ratios that hetool aims for."""

from collections.abc import Iterator
from dataclasses import dataclass

GROUPS = ("ntt", "schemes", "backends")
NTT_DIMENSIONS = (4096, 8192, 16384, 32768, 65536)
# By ring dimension, without the one special prime.
SCHEME_PRIMES = {16384: 8, 32768: 17}


@dataclass(frozen=True)
class Task:
    """One run of a peer. `size` is the bits of the prime for the suite ntt, and else the count of primes."""

    suite: str
    dimension: int
    size: int


@dataclass(frozen=True)
class Case:
    """`targets` has each peer, with the least that its time over hetool's should be, if there is a least."""

    group: str
    label: str
    task: Task
    operation: str
    targets: dict[str, float | None]
    simd: str | None = None


def ntt_cases() -> Iterator[Case]:
    for bits, target in ((50, 1.2), (60, 1.0)):
        for operation in ("forward", "inverse"):
            label = f"{operation.capitalize()} NTT, {bits}-bit prime"
            for dimension in NTT_DIMENSIONS:
                yield Case("ntt", label, Task("ntt", dimension, bits), operation, {"tfhe-ntt": target})


def scheme_cases() -> Iterator[Case]:
    for label, suite, operation, target, simd in (
        ("FV product", "bfv", "multiply_relin", 8, None),
        ("BGV product", "bgv", "multiply_relin", 6, None),
        ("CKKS product", "ckks", "multiply_relin", 6, None),
        ("FV rotation", "bfv", "rotate", 6, None),
        ("FV encryption", "bfv", "encrypt", 6, None),
        ("FV decryption", "bfv", "decrypt_decode", 4, None),
        ("FV product, avx2", "bfv", "multiply_relin", 3, "avx2"),
        ("FV product, portable", "bfv", "multiply_relin", 1, "portable"),
    ):
        group = "backends" if simd else "schemes"
        for dimension, primes in SCHEME_PRIMES.items():
            task = Task(suite, dimension, primes)
            yield Case(group, label, task, operation, {"lattigo": target, "seal": None}, simd)


def all_cases() -> list[Case]:
    return [*ntt_cases(), *scheme_cases()]
