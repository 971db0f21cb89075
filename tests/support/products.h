#pragma once

#include "ring/ring.h"
#include "support/polys.h"

namespace hetool::test {

/// The product of two polynomials modulo a prime, unreduced, by Kronecker substitution in GMP.
inline std::vector<Word> integer_product(const rns::Modulus& prime, std::span<const Word> left,
                                         std::span<const Word> right) {
  // A term of two 62-bit polynomials takes a third word.
  constexpr std::size_t kWords = 3;
  const auto pack = [](std::span<const Word> coefficients) {
    std::vector<Word> words(kWords * coefficients.size());
    for (std::size_t i = 0; i < coefficients.size(); ++i) words[kWords * i] = coefficients[i];
    mpz_class number;
    mpz_import(number.get_mpz_t(), words.size(), -1, sizeof(Word), 0, 0, words.data());
    return number;
  };
  std::vector<Word> terms(left.size() + right.size());
  std::vector<Word> words(kWords * terms.size());
  mpz_export(words.data(), nullptr, -1, sizeof(Word), 0, 0, mpz_class(pack(left) * pack(right)).get_mpz_t());
  for (std::size_t i = 0; i < terms.size(); ++i)
    terms[i] = mpn_mod_1(&words[kWords * i], kWords, prime.value);
  return terms;
}

/// Alone; as many equal terms, which push a lazy sum as far as it goes; and with further terms.
inline bool multiplies_to(const ring::Ring& ring, const rns::Poly& left, const rns::Poly& right,
                          const rns::Poly& expected) {
  const rns::Basis& basis = left.basis();
  const ring::Operand a = ring.copy_to_operand(left, basis);
  const ring::Operand b = ring.copy_to_operand(right, basis);
  const std::vector<rns::Poly> sums = ring.evaluate({{{&a, &b}}, ring::SumOfProducts(25, {&a, &b})}, basis);

  std::array digits{rns::Expansion(&left), rns::Expansion(&left), rns::Expansion(&left)};
  const std::vector<rns::Poly> more =
      ring.evaluate({{{&a, &b}}}, basis, {digits, {{&b, &b, &b}}, basis, {&expected}, {{{&a, &b}}}, 2, 7});
  return same_residues(sums[0], expected) &&
         same_residues(sums[1], ring.arithmetic().scaled(expected, 25, basis)) &&
         same_residues(more[0], ring.arithmetic().scaled(expected, (2 + 1) * 7 + 3 + 1, basis));
}

}  // namespace hetool::test
