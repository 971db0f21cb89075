#include "rlwe/gadget.h"

namespace hetool::rlwe {

RnsGadget::RnsGadget(const std::vector<Basis>& rows, std::vector<Basis> digits, Basis key_basis)
    : key_basis_(std::move(key_basis)), digits_(std::move(digits)) {
  for (const Basis& digit : digits_) {
    std::vector<std::size_t>& own = rows_.emplace_back();
    std::size_t primes = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (!rows[row].without(digit).empty()) continue;
      own.push_back(row);
      primes += rows[row].size();
    }
    ensure(primes == digit.size() && digit.without(key_basis_).empty(),
           "whole rows of the key make up a digit");
  }
}

std::vector<mpz_class> RnsGadget::row_weights(const std::vector<Basis>& rows, const Basis& key_basis) {
  std::vector<mpz_class> weights;
  for (const Basis& row : rows) {
    const mpz_class cofactor = key_basis.without(row).product();
    mpz_class inverse;
    mpz_invert(inverse.get_mpz_t(), cofactor.get_mpz_t(), row.product().get_mpz_t());
    weights.emplace_back(cofactor * inverse);
  }
  return weights;
}

std::vector<Poly> RnsGadget::decompose(const rns::Arithmetic& arithmetic, Poly x) const {
  arithmetic.scale(x, key_basis_.without(x.basis()).product());
  std::vector<Poly> digits;
  for (const Basis& primes : digits_) {
    digits.push_back(arithmetic.extend(x, primes, key_basis_.without(primes)));
    std::vector<Buffer> own;
    for (const rns::Modulus& prime : primes) own.push_back(x.take(prime));
    digits.back().append(Poly(primes, std::move(own)));
  }
  return digits;
}

}  // namespace hetool::rlwe
