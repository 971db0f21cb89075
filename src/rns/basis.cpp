#include "rns/basis.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/error.h"

namespace hetool::rns {

Basis::Basis(std::vector<Modulus> primes) : primes_(std::move(primes)) {
  for (std::size_t i = 0; i < size(); ++i)
    ensure(position(primes_[i]) == i, "the primes of a basis are distinct");
}

std::size_t Basis::position(const Modulus& prime) const { return std::find(begin(), end(), prime) - begin(); }

Basis Basis::slice(std::size_t first, std::size_t count) const {
  Basis part;
  for (std::size_t i = first; i < size() && i - first < count; ++i) part.primes_.push_back(primes_[i]);
  return part;
}

Basis Basis::without(const Basis& other) const {
  Basis rest;
  std::copy_if(begin(), end(), std::back_inserter(rest.primes_),
               [&](const Modulus& prime) { return !other.contains(prime); });
  return rest;
}

Basis Basis::followed_by(const Basis& other) const {
  std::vector<Modulus> primes = primes_;
  primes.insert(primes.end(), other.begin(), other.end());
  return Basis(std::move(primes));
}

std::vector<Word> Basis::values() const {
  std::vector<Word> values;
  values.reserve(size());
  for (const Modulus& prime : primes_) values.push_back(prime.value);
  return values;
}

mpz_class Basis::product() const {
  mpz_class product = 1;
  for (const Modulus& prime : primes_) product *= prime.value;
  return product;
}

double Basis::log2() const {
  double bits = 0;
  for (const Modulus& prime : primes_) bits += std::log2(static_cast<double>(prime.value));
  return bits;
}

Basis odd_basis(const std::vector<Word>& primes) {
  std::vector<Modulus> odd;
  for (const Word prime : primes)
    if (prime != 2) odd.emplace_back(prime);
  return Basis(std::move(odd));
}

}  // namespace hetool::rns
