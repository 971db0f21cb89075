#pragma once

#include <algorithm>
#include <array>
#include <random>

#include "rns/poly.h"

namespace hetool::test {

using Random = std::mt19937_64;

/// Inputs that reach the ends of the kernels' lazy ranges, signed or unsigned.
enum class Fill { random, largest, half, extremes };
inline constexpr std::array kFills{Fill::random, Fill::largest, Fill::half, Fill::extremes};

inline Word draw_residue(Word modulus, Fill fill, Random& random) {
  const std::array<Word, 5> extremes{modulus - 1, modulus / 2, modulus / 2 + 1, 0, 1};
  if (fill == Fill::largest) return extremes[0];
  if (fill == Fill::half) return extremes[1];
  return fill == Fill::extremes ? extremes[random() % extremes.size()] % modulus : random() % modulus;
}

inline rns::Poly draw_poly(const rns::Basis& basis, std::size_t length, Fill fill, Random& random) {
  rns::Poly poly(basis, length);
  for (const rns::Modulus& prime : basis)
    for (Word& residue : poly.limb(prime)) residue = draw_residue(prime.value, fill, random);
  return poly;
}

inline mpz_class centred(const mpz_class& value, const mpz_class& modulus) {
  mpz_class remainder;
  mpz_fdiv_r(remainder.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  return 2 * remainder > modulus ? mpz_class(remainder - modulus) : remainder;
}

/// The centred coefficients, by the Chinese remainder theorem in GMP.
inline std::vector<mpz_class> to_integers(const rns::Poly& poly) {
  const mpz_class modulus = poly.basis().product();
  std::vector<mpz_class> values(poly.limb(poly.basis()[0]).size());
  for (const rns::Modulus& prime : poly.basis()) {
    const mpz_class cofactor = modulus / prime.value;
    mpz_class inverse;
    mpz_invert(inverse.get_mpz_t(), cofactor.get_mpz_t(), mpz_class(prime.value).get_mpz_t());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += cofactor * inverse * poly.limb(prime)[i];
  }
  for (mpz_class& value : values) value = centred(value, modulus);
  return values;
}

inline bool same_residues(const rns::Poly& a, const rns::Poly& b) {
  return a.basis() == b.basis() &&
         std::all_of(a.basis().begin(), a.basis().end(), [&](const rns::Modulus& prime) {
           return std::ranges::equal(a.limb(prime), b.limb(prime));
         });
}

}  // namespace hetool::test
