#pragma once

#include <optional>

#include "kernels/backend.h"
#include "rns/poly.h"

namespace hetool::rns {

/// A polynomial over the integers that hands out its limbs one by one. Where it is a short sum of arrays
/// times constants, a limb is made only then, and can be used while it is in cache.
class Expansion {
 public:
  struct Term {
    /// Each word has no more bits than a prime of the back end.
    Buffer words;
    mpz_class weight;
  };

  /// From so many primes on, one blocked conversion to all limbs is quicker than a pass over the terms for
  /// each.
  static constexpr std::size_t kManySources = 4;

  Expansion() = default;
  Expansion(std::vector<Term> terms, mpz_class constant)
      : terms_(std::move(terms)), constant_(std::move(constant)) {}
  /// Words of at most twice `half`, less that.
  Expansion(Buffer words, Word half);
  explicit Expansion(Poly ready) : ready_(std::move(ready)) {}
  /// Hands out copies. `original` has to outlive it.
  explicit Expansion(const Poly* original) : original_(original) {}

  /// Once for each prime. Threads may take different ones at the same time.
  [[nodiscard]] Buffer take(const kernels::Backend& backend, const Modulus& prime);
  /// The limb, if it can be read where it lies with no more than an addition. It then need not be taken.
  [[nodiscard]] std::optional<kernels::Shifted> in_place(const Modulus& prime) const;
  /// The arrays that `take` will read or return.
  [[nodiscard]] std::vector<const Word*> arrays(const Modulus& prime) const;

 private:
  std::vector<Term> terms_;
  mpz_class constant_;
  std::optional<Word> half_;
  Poly ready_;
  const Poly* original_ = nullptr;
};

}  // namespace hetool::rns
