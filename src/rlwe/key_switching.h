#pragma once

#include <functional>
#include <memory>

#include "rlwe/encryption.h"
#include "rlwe/gadget.h"

namespace hetool::rlwe {

/// Each row encrypts its weight times the polynomial that is switched from, such as s^2.
using SwitchingKey = std::vector<Ciphertext>;

/// By row. If it is empty, all is drawn afresh.
using RowRandomness = std::function<Randomness(std::size_t)>;

[[nodiscard]] SwitchingKey make_switching_key(const SecretKey& key, const Poly& source,
                                              const std::vector<mpz_class>& weights,
                                              const RowRandomness& randomness = {});

/// What an evaluator needs for products.
struct EvaluationKey {
  Ciphertext public_key;
  SwitchingKey relinearisation;
};

/// With a row for each of `rows`, which may be none.
[[nodiscard]] EvaluationKey make_evaluation_key(const SecretKey& key, const std::vector<Basis>& rows);

/// A switching key made ready for one gadget.
class KeySwitcher {
 public:
  KeySwitcher(const Ring& ring, const SwitchingKey& key, std::unique_ptr<Gadget> gadget,
              const mpz_class& factor = 1);

  [[nodiscard]] const Basis& key_basis() const { return gadget_->key_basis(); }
  /// Parts with the phase factor x source K / Q, plus noise, modulo the key's modulus K, and zero modulo the
  /// other primes of `basis`. The caller's own `sums` are added to them, so all is transformed back just
  /// once. Those are products of Ring::montgomery; the key is kept times M, so its terms have no factor left
  /// over.
  [[nodiscard]] std::vector<Poly> apply(Poly x, const Basis& basis,
                                        std::vector<ring::SumOfProducts> sums = {}) const {
    return apply_with(*gadget_, std::move(x), basis, std::move(sums), {});
  }
  /// The same for a gadget that has only the first digits of its own, or only some of its primes. The digits
  /// join the caller's `terms`.
  [[nodiscard]] std::vector<Poly> apply_with(const Gadget& gadget, Poly x, const Basis& basis,
                                             std::vector<ring::SumOfProducts> sums,
                                             ring::FurtherTerms terms) const;

 private:
  const Ring* ring_;
  std::unique_ptr<Gadget> gadget_;
  /// By part, then by digit.
  std::vector<std::vector<Operand>> key_;
};

}  // namespace hetool::rlwe
