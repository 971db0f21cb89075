#pragma once

#include <memory>

#include "rlwe/encryption.h"
#include "rlwe/gadget.h"

namespace hetool::rlwe {

/// Each row encrypts its weight times the polynomial that is switched from, such as s^2.
using SwitchingKey = std::vector<Ciphertext>;

[[nodiscard]] SwitchingKey make_switching_key(const SecretKey& key, const Poly& source,
                                              const std::vector<mpz_class>& weights);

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
  /// The two sums have the phase factor x source K / Q, plus noise, modulo the key's modulus K.
  /// They are left unevaluated, so that a caller can add its own products and transform back only once.
  /// They are for Ring::montgomery: the key is kept times M, so no factor is left over.
  struct Terms {
    std::vector<Operand> digits;
    std::vector<ring::SumOfProducts> sums;
  };

  KeySwitcher(const Ring& ring, const SwitchingKey& key, std::unique_ptr<Gadget> gadget,
              const mpz_class& factor);

  [[nodiscard]] const Basis& key_basis() const { return gadget_->key_basis(); }
  [[nodiscard]] Terms terms(Poly x) const;

 private:
  const Ring* ring_;
  std::unique_ptr<Gadget> gadget_;
  /// By part, then by digit.
  std::vector<std::vector<Operand>> key_;
};

}  // namespace hetool::rlwe
