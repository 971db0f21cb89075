#include "rlwe/gadget.h"

#include "base/parallel.h"
#include "rns/crt.h"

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
    weights.emplace_back(cofactor * rns::inverse(cofactor, row));
  }
  return weights;
}

std::vector<rns::Expansion> RnsGadget::decompose(const rns::Arithmetic& arithmetic, Poly x) const {
  const mpz_class factor = key_basis_.without(x.basis()).product();
  std::vector<rns::Expansion> digits(digits_.size());
  parallel_for(digits.size(), [&](std::size_t digit) {
    digits[digit] = arithmetic.expand(x, digits_[digit], key_basis_, factor);
  });
  return digits;
}

}  // namespace hetool::rlwe
