#include "ring/cyclotomic.h"

#include <cmath>

#include "base/error.h"
#include "rns/primes.h"

namespace hetool::ring {
namespace {

Word power(Word base, Word exponent, Word modulus) {
  Word result = 1 % modulus;
  for (base %= modulus; exponent > 0; exponent /= 2, base = base * base % modulus)
    if (exponent % 2 == 1) result = result * base % modulus;
  return result;
}

}  // namespace

Word totient(Word index) {
  Word count = index;
  for (const Word prime : rns::prime_factors(index)) count -= count / prime;
  return count;
}

Word count_factors(Word index, Word prime) {
  ensure(index > 0 && prime > 1, "slots are counted for an index and a prime");
  // The prime's own powers in the index only repeat the factors.
  while (index % prime == 0) index /= prime;
  // Each factor's degree, dimension / slots, is the prime's order modulo the index.
  const Word dimension = totient(index);
  Word slots = 1;
  for (const Word factor : rns::prime_factors(dimension))
    while (dimension % (slots * factor) == 0 && power(prime, dimension / (slots * factor), index) == 1)
      slots *= factor;
  return slots;
}

std::optional<Word> prime_base(Word number) {
  if (rns::is_prime(number)) return number;
  for (int exponent = 2; exponent < 64; ++exponent) {
    const auto root = static_cast<Word>(std::round(std::pow(static_cast<double>(number), 1.0 / exponent)));
    if (root < 2 || !rns::is_prime(root)) continue;
    Word rest = number;
    while (rest % root == 0) rest /= root;
    if (rest == 1) return root;
  }
  return std::nullopt;
}

}  // namespace hetool::ring
