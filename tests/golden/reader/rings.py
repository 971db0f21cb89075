"""The section "Rings and their bases". An element is the list of its coefficients, in their stored order."""

import decimal
import functools
import math

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)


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
    def __init__(self, m, is_tensor):
        self.m, self.is_tensor, self.primes = m, is_tensor, prime_factors(m)
        self.n = m // math.prod(self.primes) * math.prod(p - 1 for p in self.primes)
        self.exponents = self._normal_exponents() if is_tensor else range(self.n)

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
        terms = [0] * (min(self.m, max(self.exponents) * exponent + 1))
        for u, coefficient in zip(self.exponents, element, strict=True):
            terms[u * exponent % self.m] = coefficient
        return terms

    def reduce(self, powers):
        terms = [0] * self.m
        for u, coefficient in enumerate(powers):
            terms[u % self.m] += coefficient
        if not self.is_tensor:
            return divide(terms, cyclotomic(self.m))[1]
        # The p-th roots of unity add up to 0.
        for p in self.primes:
            for u in range(0, self.m, p):
                for j in range(1, p):
                    terms[(u + j * self.m // p) % self.m] -= terms[u]
        return [terms[u] for u in self.exponents]

    def multiply(self, a, b):
        return self.reduce(convolve(self.powers(a), self.powers(b)))
