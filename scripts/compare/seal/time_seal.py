"""Times the SEAL inside TenSEAL, checks each result, and prints the median seconds as JSON.

Usage: time_seal.py bfv|bgv|ckks DIMENSION PRIMES OPERATION...

PRIMES does not count the one special prime. The names are those of hetool bench.
"""

import json
import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tenseal import sealapi

PLAIN_MODULUS = 65537
PRIME_BITS = 49
SCALE_BITS = 47
TOLERANCE = 1e-4
LEAST_RUNS = 3
SAMPLE_SECONDS = 0.5
# SEAL's own numbers, since the binding has no name for BGV.
SCHEMES = {"bfv": 1, "ckks": 2, "bgv": 3}


@dataclass(frozen=True)
class Operation:
    """`run` writes to outputs that exist beforehand; `outcome` gives their slots."""

    run: Callable[[], object]
    outcome: Callable[[], list[float]]
    expected: list[float]


def make_context(scheme: str, dimension: int, primes: int) -> Any:
    parameters = sealapi.EncryptionParameters(sealapi.SCHEME_TYPE(SCHEMES[scheme]))
    parameters.set_poly_modulus_degree(dimension)
    middle = [SCALE_BITS if scheme == "ckks" else PRIME_BITS] * (primes - 1)
    parameters.set_coeff_modulus(sealapi.CoeffModulus.Create(dimension, [PRIME_BITS, *middle, PRIME_BITS]))
    if scheme != "ckks":
        parameters.set_plain_modulus(PLAIN_MODULUS)
    return sealapi.SEALContext(parameters, True, sealapi.SEC_LEVEL_TYPE.NONE)


class Suite:
    def __init__(self, scheme: str, dimension: int, primes: int) -> None:
        context = make_context(scheme, dimension, primes)
        self.is_real = scheme == "ckks"
        self.generator = sealapi.KeyGenerator(context)
        public = sealapi.PublicKey()
        self.generator.create_public_key(public)
        self.encryptor = sealapi.Encryptor(context, public)
        self.decryptor = sealapi.Decryptor(context, self.generator.secret_key())
        self.evaluator = sealapi.Evaluator(context)

        self.plaintext, self.decrypted = sealapi.Plaintext(), sealapi.Plaintext()
        if self.is_real:
            self.values = [math.sin(slot) / 2 for slot in range(dimension // 2)]
            encoder = sealapi.CKKSEncoder(context)
            encoder.encode(self.values, 2.0**SCALE_BITS, self.plaintext)
        else:
            self.values = [(1 + slot * slot // 3) % PLAIN_MODULUS for slot in range(dimension)]
            encoder = sealapi.BatchEncoder(context)
            encoder.encode(self.values, self.plaintext)
        self.decode = encoder.decode_double if self.is_real else encoder.decode_uint64
        self.x, self.y, self.result = (sealapi.Ciphertext(context) for _ in range(3))
        self.encryptor.encrypt(self.plaintext, self.x)
        self.encryptor.encrypt(self.plaintext, self.y)

    def slots_of(self, ciphertext: Any) -> list[float]:
        self.decryptor.decrypt(ciphertext, self.decrypted)
        slots: list[float] = self.decode(self.decrypted)
        return slots

    def giving(self, expected: list[float], run: Callable[[], object]) -> Operation:
        return Operation(run, lambda: self.slots_of(self.result), expected)

    def encrypt(self) -> Operation:
        return self.giving(self.values, lambda: self.encryptor.encrypt(self.plaintext, self.result))

    def decrypt_decode(self) -> Operation:
        """Its time includes making a Python list, which the binding cannot leave out."""
        return Operation(lambda: self.slots_of(self.x), lambda: self.slots_of(self.x), self.values)

    def multiply_relin(self) -> Operation:
        keys = sealapi.RelinKeys()
        self.generator.create_relin_keys(keys)

        def run() -> None:
            self.evaluator.multiply(self.x, self.y, self.result)
            self.evaluator.relinearize_inplace(self.result, keys)
            if self.is_real:
                self.evaluator.rescale_to_next_inplace(self.result)

        return self.giving([v * v if self.is_real else v * v % PLAIN_MODULUS for v in self.values], run)

    def rotate(self) -> Operation:
        one_step = 3
        keys = sealapi.GaloisKeys()
        self.generator.create_galois_keys([one_step], keys)
        row = len(self.values) // (1 if self.is_real else 2)
        rotated = [self.values[slot - slot % row + (slot + 1) % row] for slot in range(len(self.values))]
        return self.giving(rotated, lambda: self.evaluator.apply_galois(self.x, one_step, keys, self.result))


OPERATIONS = {
    prepare.__name__: prepare
    for prepare in (Suite.encrypt, Suite.decrypt_decode, Suite.multiply_relin, Suite.rotate)
}


def median_seconds(name: str, operation: Operation) -> float:
    # The first run fills SEAL's memory pool.
    operation.run()
    times: list[float] = []
    while len(times) < LEAST_RUNS or sum(times) < SAMPLE_SECONDS:
        start = time.perf_counter()
        operation.run()
        times.append(time.perf_counter() - start)
    if not all(abs(a - b) < TOLERANCE for a, b in zip(operation.outcome(), operation.expected, strict=True)):
        sys.exit(f"seal: error: {name} gave a wrong result")
    return statistics.median_low(times)


def main(arguments: list[str]) -> None:
    match arguments:
        case [scheme, dimension, primes, *names] if (
            scheme in SCHEMES and (dimension + primes).isdecimal() and set(names) <= set(OPERATIONS)
        ):
            suite = Suite(scheme, int(dimension), int(primes))
            print(json.dumps({name: median_seconds(name, OPERATIONS[name](suite)) for name in names}))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
