#include "ring/binary_field.h"

#include <algorithm>

#include "base/error.h"
#include "rns/primes.h"

namespace hetool::ring {

BinaryField::BinaryField(std::size_t degree)
    : degree_(degree), modulus_(degree == 16 ? 0x1002b : 0x10000008d) {
  ensure(degree == 16 || degree == 32, "slots have degree 16 or 32");
  for (std::size_t bit = 0; bit < degree; ++bit) {
    Word trace = 0;
    Word conjugate = Word{1} << bit;
    for (std::size_t i = 0; i < degree; ++i, conjugate = multiply(conjugate, conjugate)) trace ^= conjugate;
    trace_mask_ |= trace << bit;
  }
}

Word BinaryField::multiply(Word a, Word b) const {
  Word product = 0;
  for (; b != 0; b >>= 1) {
    product ^= a * (b & 1);
    a <<= 1;
    a ^= modulus_ * (a >> degree_);
  }
  return product;
}

Word BinaryField::power(Word base, Word exponent) const {
  Word result = 1;
  for (; exponent != 0; exponent >>= 1, base = multiply(base, base))
    if ((exponent & 1) != 0) result = multiply(result, base);
  return result;
}

Word BinaryField::root_of_unity(Word order) const {
  const std::vector<Word> primes = rns::prime_factors(order);
  for (Word base = 2;; ++base) {
    const Word root = power(base, ((Word{1} << degree_) - 1) / order);
    if (std::ranges::none_of(primes, [&](Word prime) { return power(root, order / prime) == 1; }))
      return root;
  }
}

}  // namespace hetool::ring
