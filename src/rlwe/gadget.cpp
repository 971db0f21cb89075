#include "rlwe/gadget.h"

namespace hetool::rlwe {

RnsGadget::RnsGadget(Basis chain, const Basis& level, std::size_t digit_primes, Basis key_basis)
    : chain_(std::move(chain)), key_basis_(std::move(key_basis)) {
  ensure(digit_primes > 0 && level.without(chain_).empty() && level.without(key_basis_).empty(),
         "the key covers the level");
  for (std::size_t first = 0; first < level.size(); first += digit_primes)
    digits_.push_back(level.slice(first, digit_primes));
}

std::vector<mpz_class> RnsGadget::row_weights(const Basis& chain, const Basis& key_basis) {
  const mpz_class modulus = key_basis.product();
  std::vector<mpz_class> weights;
  for (const rns::Modulus& prime : chain) {
    const mpz_class cofactor = modulus / prime.value;
    weights.emplace_back(cofactor * prime.inverse(rns::residue(cofactor, prime)));
  }
  return weights;
}

std::vector<std::vector<std::size_t>> RnsGadget::rows() const {
  std::vector<std::vector<std::size_t>> rows;
  for (const Basis& digit : digits_) {
    rows.emplace_back();
    for (const rns::Modulus& prime : digit) rows.back().push_back(chain_.position(prime));
  }
  return rows;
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
