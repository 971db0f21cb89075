#pragma once

#include "rlwe/rotation.h"
#include "schemes/bfv/encryption.h"

namespace hetool::bfv {

/// A ciphertext made ready to be one side of any number of products.
struct Lifted {
  Tensor tensor;
  Side side = Side::left;
  std::vector<rlwe::Operand> parts;
};

/// One of a setting's rotations, made ready for one method.
struct Rotator {
  std::size_t order = 0;
  rlwe::Rotator step;
};

/// Computes on ciphertexts. NoiseModel and the cost model follow its operations.
///
/// A product follows Kim, Polyakov and Zucca (2021): with one operand modulo Q and the other modulo P, their
/// tensor product is exact modulo Q P. The key for relinearisation lives modulo a divisor of Q P, so its
/// terms join the tensor product before the transform back, and one rescaling serves both.
class Evaluator {
 public:
  struct Term {
    const Ciphertext* ciphertext;
    std::int64_t weight = 1;
  };

  /// For the ciphertexts of one plaintext modulus. It keeps references to the rest.
  Evaluator(const Ring& ring, const Setting& setting, const EvaluationKey& key, Word plain_modulus)
      : ring_(&ring), setting_(&setting), key_(&key), plain_modulus_(plain_modulus) {}

  [[nodiscard]] Word plain_modulus() const { return plain_modulus_; }

  /// The terms are at `level` or above; there may be none. `plaintext` may be null.
  [[nodiscard]] Ciphertext sum(std::vector<Term> terms, const SmallPoly* plaintext, std::size_t level) const;

  /// Both are at one level.
  void add(Ciphertext& total, const Ciphertext& term) const;

  /// An encryption of zero that depends on `nonce`, with no more noise than a rounding.
  ///
  /// A product multiplies each operand's noise by the other's phase over the integers. If one ciphertext, or
  /// a relative of it, came twice on one path, those factors would be equal and the noise far larger than
  /// for independent ones. Adding a mask that the path has not met makes the factor a fresh one.
  [[nodiscard]] Ciphertext mask(std::size_t level, Word nonce) const;

  [[nodiscard]] Lifted lift(const Ciphertext& value, const Ciphertext& mask, Side side,
                            const Tensor& tensor) const;
  [[nodiscard]] rlwe::KeySwitcher prepare_key(const Relinearisation& method) const;
  [[nodiscard]] Ciphertext multiply(const Lifted& left, const Lifted& right, const rlwe::KeySwitcher& key,
                                    const ProductMethod& method) const;
  [[nodiscard]] Ciphertext multiply_plain(const Ciphertext& value, SmallPoly plaintext,
                                          std::size_t level) const;

  [[nodiscard]] Rotator prepare_rotation(const ring::Rotation& rotation, const rlwe::SwitchingKey& key,
                                         const KeySwitch& method) const;
  /// Leaves the sum of all slots in every slot, and so no partial sum anywhere. `value` may have any level.
  [[nodiscard]] Ciphertext sum_slots(const Ciphertext& value, const std::vector<Rotator>& stages,
                                     const KeySwitch& method) const;

 private:
  [[nodiscard]] std::unique_ptr<rlwe::Gadget> gadget(const KeySwitch& method) const;
  [[nodiscard]] Poly sum_part(const std::vector<Term>& terms, std::size_t part, std::size_t level) const;

  const Ring* ring_;
  const Setting* setting_;
  const EvaluationKey* key_;
  Word plain_modulus_;
};

}  // namespace hetool::bfv
