#pragma once

#include <utility>
#include <vector>

#include "base/buffer.h"
#include "base/error.h"
#include "base/secret.h"
#include "rns/basis.h"

namespace hetool::rns {

/// One array of residues, a limb, for each prime of a basis. `Form` keeps apart arrays that must not mix.
template <typename Form>
class Limbs {
 public:
  Limbs() = default;
  Limbs(Basis basis, std::vector<Buffer> limbs) : basis_(std::move(basis)), limbs_(std::move(limbs)) {
    ensure(basis_.size() == limbs_.size(), "each prime has a limb");
  }
  /// Leaves the residues uninitialised.
  Limbs(Basis basis, std::size_t length) : basis_(std::move(basis)) {
    limbs_.reserve(basis_.size());
    while (limbs_.size() < basis_.size()) limbs_.emplace_back(length);
  }

  [[nodiscard]] const Basis& basis() const { return basis_; }
  [[nodiscard]] std::span<Word> limb(const Modulus& prime) { return limbs_[position(prime)].words(); }
  [[nodiscard]] std::span<const Word> limb(const Modulus& prime) const {
    return limbs_[position(prime)].words();
  }

  /// Moves a limb out, to be reused in place. It is empty here afterwards.
  [[nodiscard]] Buffer take(const Modulus& prime) { return std::move(limbs_[position(prime)]); }

  /// Adds the limbs of `other`, whose primes are new.
  void append(Limbs other) {
    basis_ = basis_.followed_by(other.basis_);
    for (Buffer& limb : other.limbs_) limbs_.push_back(std::move(limb));
  }

  void wipe() {
    for (Buffer& limb : limbs_) limb.wipe();
  }

 private:
  [[nodiscard]] std::size_t position(const Modulus& prime) const {
    const std::size_t at = basis_.position(prime);
    ensure(at < limbs_.size(), "a polynomial has a limb for the prime");
    return at;
  }

  Basis basis_;
  std::vector<Buffer> limbs_;
};

/// Coefficients, each in [0, q).
using Poly = Limbs<struct CoefficientForm>;

/// Signed coefficients below 2^50 in size: secrets, errors and plaintexts.
using SmallPoly = SecretVector<std::int64_t>;

}  // namespace hetool::rns
