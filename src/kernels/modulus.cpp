#include "kernels/modulus.h"

#include "base/error.h"

namespace hetool::kernels {
namespace {

Word checked(Word prime) {
  ensure(prime % 2 == 1 && prime > 1 && prime >> kMaxWidePrimeBits == 0, "a modulus suits the kernels");
  return prime;
}

Word inverse_modulo_word(Word odd) {
  // Each Newton step doubles the correct low bits, of which `odd` itself has three.
  Word inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace

Modulus::Modulus(Word prime)
    : value(checked(prime)),
      montgomery(0 - inverse_modulo_word(prime)),
      barrett(~Word{0} / prime),
      reciprocal(1.0 / static_cast<double>(prime)) {}

Word Modulus::power(Word base, Word exponent) const {
  Word result = 1;
  for (base %= value; exponent != 0; exponent >>= 1, base = multiply(base, base))
    if ((exponent & 1) != 0) result = multiply(result, base);
  return result;
}

}  // namespace hetool::kernels
