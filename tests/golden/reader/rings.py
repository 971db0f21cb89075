"""The section "Rings and their bases". An element is the list of its coefficients, in their stored order."""

import decimal
import functools
import math

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)

# By cofactor: a, g and e.
SPLIT_RINGS = {
    3: (1, 1, 0),
    5: (1, 1, 0),
    15: (2, 7, 55296),
    17: (2, 3, 62464),
    51: (4, 5, 17408),
    85: (8, 3, 27648),
}


def prime_factors(number):
    return [
        p for p in range(2, number + 1) if number % p == 0 and all(p % d for d in range(2, math.isqrt(p) + 1))
    ]


def centred(value, modulus):
    return (value + modulus // 2) % modulus - modulus // 2


def convolve(a, b):
    """As one product of long decimals, which Python multiplies by a fast transform."""
    width = len(str(len(a) * (max(map(abs, a)) + 1) * (max(map(abs, b)) + 1))) + 1
    bias = 5 * 10 ** (width - 1)

    def biases(count):
        return decimal.Decimal(str(bias) * count)

    def join(terms):
        digits = "".join([str(term + bias).zfill(width) for term in terms])
        return EXACT.subtract(decimal.Decimal(digits), biases(len(terms)))

    digits = str(EXACT.fma(join(a), join(b), biases(len(a) + len(b) - 1)))
    return [int(digits[at : at + width]) - bias for at in range(0, len(digits), width)]


def divide(terms, divisor):
    """The quotient and the remainder by a monic polynomial."""
    terms, degree = list(terms), len(divisor) - 1
    lower = [(i - degree, factor) for i, factor in enumerate(divisor[:-1]) if factor]
    for top in range(len(terms) - 1, degree - 1, -1):
        for offset, factor in lower:
            terms[top + offset] -= factor * terms[top]
    return terms[degree:], terms[:degree]


@functools.cache
def cyclotomic(m):
    terms = [-1] + [0] * (m - 1) + [1]
    for d in range(1, m):
        if m % d == 0:
            terms = divide(terms, cyclotomic(d))[0]
    return terms


class Ring:
    def __init__(self, m, reduction):
        self.m, self.primes = m, prime_factors(m)
        self.is_split, self.is_normal = reduction == "split", reduction in ("tensor", "split")
        # An element of the basis is the sum of X to its exponent times each of these.
        self.conjugates = [2**r for r in range(32 if self.is_split else 1)]
        self.n = m // math.prod(self.primes) * math.prod(p - 1 for p in self.primes) // len(self.conjugates)
        if self.is_split:
            self.exponents = self._period_exponents()
        else:
            self.exponents = self._normal_exponents() if self.is_normal else range(self.n)

    def _period_exponents(self):
        c = self.m // 65537
        a, g, e = SPLIT_RINGS[c]
        unit = c * pow(c, -1, 65537)
        return [
            (pow(3, j + e * i, 65537) * unit + g**i * (1 - unit)) % self.m
            for j in range(self.n // a)
            for i in range(a)
        ]

    def _normal_exponents(self):
        logarithms = {p: {pow(2 if p <= 5 else 3, i, p): i for i in range(p - 1)} for p in self.primes}
        *small, last = self.primes
        exponents = [None] * self.n
        for u in range(self.m):
            if math.gcd(u, self.m) != 1:
                continue
            a = 0
            for p in small:
                a = a * (p - 1) + logarithms[p][u % p]
            i = logarithms[last][u % last]
            exponents[i // 8 * (self.n // 32) + 8 * a + i % 8 if last == 257 else 65536 * a + i] = u
        return exponents

    def powers(self, element, exponent=1):
        """The coefficients of 1, X, X^2 and so on, once X is replaced by that power of it."""
        terms = [0] * (min(self.m, max(self.exponents) * exponent * self.conjugates[-1] + 1))
        for u, coefficient in zip(self.exponents, element, strict=True):
            for power in self.conjugates:
                terms[u * exponent * power % self.m] = coefficient
        return terms

    def reduce(self, powers):
        terms = [0] * self.m
        for u, coefficient in enumerate(powers):
            terms[u % self.m] += coefficient
        if not self.is_normal:
            return divide(terms, cyclotomic(self.m))[1]
        # The p-th roots of unity add up to 0.
        for p in self.primes:
            for u in range(0, self.m, p):
                for j in range(1, p):
                    terms[(u + j * self.m // p) % self.m] -= terms[u]
        return [terms[u] for u in self.exponents]

    def multiply(self, a, b):
        return self.reduce(convolve(self.powers(a), self.powers(b)))
