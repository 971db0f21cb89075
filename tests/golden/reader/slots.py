"""The section "Slots"."""

import cmath
import functools
import itertools
import math
import operator

from rings import prime_factors

TENSOR_FIELDS = {16: 1 << 16 | 0b101011, 32: 1 << 32 | 0b10001101}


def order_of_two(m):
    return next(d for d in itertools.count(1) if pow(2, d, m) == 1)


def count(ring, t):
    if t == 2 and ring.m % 2 == 1:
        return ring.n * len(ring.conjugates) // order_of_two(ring.m)
    if t != 2 and ring.primes == [2]:
        return min(ring.n, ((t - 1) & (1 - t)) // 2)
    return 1


def remainder(a, modulus):
    """Of polynomials over GF(2), as numbers."""
    while (excess := a.bit_length() - modulus.bit_length()) >= 0:
        a ^= modulus << excess
    return a


class BinaryField:
    def __init__(self, degree):
        """In a padded ring any modulus will do, so this finds one where the page names none."""
        self.degree = degree
        self.modulus = TENSOR_FIELDS.get(degree) or next(
            f
            for f in itertools.count(1 << degree)
            if all(remainder(f, g) for g in range(2, 2 << degree // 2))
        )

    def multiply(self, a, b):
        product = 0
        while b:
            product ^= a * (b & -b)
            b &= b - 1
        return remainder(product, self.modulus)

    def power(self, a, exponent):
        result = 1
        for bit in bin(exponent)[2:]:
            result = self.multiply(self.multiply(result, result), a if bit == "1" else 1)
        return result


def least_root(power, group_order, order):
    roots = (power(g, group_order // order) for g in itertools.count(1))
    return next(z for z in roots if all(power(z, order // p) != 1 for p in prime_factors(order)))


def xor(values):
    return functools.reduce(operator.xor, values, 0)


@functools.cache
def powers_and_leaders(ring):
    m, d = ring.m, order_of_two(ring.m)
    field = BinaryField(d)
    z = least_root(field.power, 2**d - 1, m)
    powers = list(itertools.accumulate([z] * (m - 1), field.multiply, initial=1))
    if ring.is_split:
        # A period's value stands in for that of its power of X.
        return [xor(powers[u * power % m] for power in ring.conjugates) for u in range(m)], ring.exponents
    leaders = [e for e in range(m) if math.gcd(e, m) == 1 and all(e <= (e << i) % m for i in range(d))]
    if not ring.is_normal:
        traces = [xor(powers[(u << i) % m] for i in range(d)) for u in range(m)]
        last = max(leaders, key=lambda e: [traces[e * k % m] for k in range(1, m)])
        powers = [powers[last * u % m] for u in range(m)]
    return powers, leaders


def of_integers(ring, t, plaintext, wanted, first=0):
    """The first so many slots; of bits, those from any slot on."""
    if t == 2 and ring.m % 2 == 1:
        powers, leaders = powers_and_leaders(ring)
        terms = list(itertools.compress(ring.exponents, plaintext))
        return [xor(powers[e * u % ring.m] for u in terms) for e in leaders[first : first + wanted]]
    slots = count(ring, t)
    if slots == 1:
        constant = plaintext[0] * ((-1) ** len(ring.primes) if ring.is_normal else 1) % t
        assert plaintext == [c % t for c in ring.reduce([constant])]
        return [constant]
    gap = ring.n // slots
    assert not any(c for i, c in enumerate(plaintext) if i % gap)
    z = least_root(lambda g, e: pow(g, e, t), t - 1, 2 * slots)
    points = (pow(z, sign * pow(5, j, 2 * slots), t) for sign in (1, -1) for j in range(slots // 2))
    return [
        functools.reduce(lambda value, c, y=y: (value * y + c) % t, reversed(plaintext[::gap]))
        for y in itertools.islice(points, wanted)
    ]


def of_reals(ring, phase, scale, wanted):
    roots = [cmath.exp(1j * math.pi * u / ring.n) for u in range(ring.m)]
    exponents = (pow(5, j, ring.m) for j in range(wanted))
    return [sum(c * roots[i * e % ring.m] for i, c in enumerate(phase)) / scale for e in exponents]
