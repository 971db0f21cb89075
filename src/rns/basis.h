#pragma once

#include <gmpxx.h>

#include <vector>

#include "kernels/modulus.h"

namespace hetool::rns {

using kernels::Modulus;

/// Distinct primes in a fixed order. Any subset of a basis is a basis.
class Basis {
 public:
  Basis() = default;
  explicit Basis(std::vector<Modulus> primes);

  [[nodiscard]] std::size_t size() const { return primes_.size(); }
  [[nodiscard]] bool empty() const { return primes_.empty(); }
  [[nodiscard]] const Modulus& operator[](std::size_t index) const { return primes_[index]; }
  [[nodiscard]] auto begin() const { return primes_.begin(); }
  [[nodiscard]] auto end() const { return primes_.end(); }

  /// The prime's position, or `size()` if it is absent.
  [[nodiscard]] std::size_t position(const Modulus& prime) const;
  [[nodiscard]] bool contains(const Modulus& prime) const { return position(prime) < size(); }

  /// Up to `count` primes from position `first` on.
  [[nodiscard]] Basis slice(std::size_t first, std::size_t count) const;
  [[nodiscard]] Basis prefix(std::size_t count) const { return slice(0, count); }
  [[nodiscard]] Basis without(const Basis& other) const;
  [[nodiscard]] Basis followed_by(const Basis& other) const;

  [[nodiscard]] std::vector<Word> values() const;
  [[nodiscard]] mpz_class product() const;
  [[nodiscard]] double log2() const;

  bool operator==(const Basis&) const = default;

 private:
  std::vector<Modulus> primes_;
};

/// The basis of these primes, less 2.
[[nodiscard]] Basis odd_basis(const std::vector<Word>& primes);

/// `value` modulo the prime, in [0, prime).
[[nodiscard]] inline Word residue(const mpz_class& value, const Modulus& prime) {
  return mpz_fdiv_ui(value.get_mpz_t(), prime.value);
}

}  // namespace hetool::rns
