#pragma once

#include <variant>

#include "rlwe/hoisting.h"
#include "rlwe/rotation.h"
#include "schemes/exact/cipher.h"

namespace hetool::exact {

/// A ciphertext made ready to be one side of any number of products.
struct Lifted {
  Tensor tensor;
  Side side = Side::left;
  std::vector<Operand> parts;
};

/// One term of a sum of products.
struct Factors {
  const Lifted* left;
  const Lifted* right;
};

/// The parts in 1 and in s of a sum of tensor products, and the part in the highest power of s.
[[nodiscard]] std::vector<ring::SumOfProducts> tensor_terms(const std::vector<Factors>& terms);
[[nodiscard]] Poly tensor_square(const Ring& ring, const std::vector<Factors>& terms, const Basis& basis);

/// The key for products, made ready for one method. In positional form it is a list of digits.
using PreparedKey = std::variant<rlwe::KeySwitcher, std::vector<Operand>>;

/// One of a context's rotations, made ready for one method.
struct Rotator {
  std::size_t order = 0;
  rlwe::Rotator step;
};

/// What an evaluator works with, for the ciphertexts of one plaintext modulus. All of it has to outlive that.
struct Resources {
  const Ring* ring;
  const Context* context;
  const EvaluationKey* key;
  Word plain_modulus;
};

/// Computes on ciphertexts. Each variant adds its product. NoiseModel and the cost model follow its
/// operations.
class Evaluator {
 public:
  struct Term {
    const Ciphertext* ciphertext;
    std::int64_t weight = 1;
  };

  explicit Evaluator(const Resources& resources) : resources_(resources) {}
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  [[nodiscard]] Word plain_modulus() const { return resources_.plain_modulus; }
  [[nodiscard]] const rns::Arithmetic& arithmetic() const { return ring().arithmetic(); }

  /// The terms are at `level` or above; there may be none. `plaintext` may be null.
  [[nodiscard]] virtual Ciphertext sum(std::vector<Term> terms, const SmallPoly* plaintext,
                                       std::size_t level) const;

  /// An encryption of zero that depends on `nonce`, with about the noise of a rounding.
  ///
  /// A product multiplies each operand's noise by the other's phase over the integers. If one ciphertext, or
  /// a relative of it, came twice on one path, those factors would be equal and the noise far larger than
  /// for independent ones. Adding a mask that the path has not met makes the factor a fresh one.
  [[nodiscard]] virtual Ciphertext mask(std::size_t level, Word nonce) const;

  /// `mask` is null if the variant's rules have no masks.
  [[nodiscard]] virtual Lifted lift(const Ciphertext& value, const Ciphertext* mask, Side side,
                                    const Tensor& tensor) const = 0;
  [[nodiscard]] virtual PreparedKey prepare_key(const KeySwitch& method) const;
  /// The sum of the products, relinearised once. Unless the rules say so, there is only one. Where words are
  /// packed, the sum may have `shifts` too, from the level of the result or above.
  [[nodiscard]] virtual Ciphertext multiply(const std::vector<Factors>& terms, const PreparedKey& key,
                                            const ProductMethod& method,
                                            const rlwe::Shifts& shifts) const = 0;
  [[nodiscard]] virtual Ciphertext multiply_plain(const Ciphertext& value, SmallPoly plaintext,
                                                  std::size_t level) const;

  /// In a ring modulo X^n + 1: the sum of term j times X to the power of j with its bits reversed. Where each
  /// holds a constant, those become its coefficients.
  [[nodiscard]] Ciphertext pack(const std::vector<Term>& terms, std::size_t level) const;

  /// These are for contexts that can add up slots. Both terms are at one level.
  void add(Ciphertext& total, const Ciphertext& term) const;
  [[nodiscard]] Rotator prepare_rotation(const ring::Rotation& rotation, const rlwe::SwitchingKey& key,
                                         const KeySwitch& method) const;
  /// Leaves the sum of all slots in every slot, and so no partial sum anywhere. `value` may have any level.
  [[nodiscard]] Ciphertext sum_slots(const Ciphertext& value, const std::vector<Rotator>& stages,
                                     const KeySwitch& method) const;

  /// What `pack` gives for the sums of several values, with about one key switch for each (Chen, Dai, Kim and
  /// Song 2021).
  [[nodiscard]] Ciphertext sum_slots(std::span<const Ciphertext* const> values,
                                     std::span<const Rotator> stages, const KeySwitch& method) const;

  /// These three are for rotating packed words. `value` is at the method's level or above.
  [[nodiscard]] rlwe::ShiftKey prepare_shift(std::size_t amount, rlwe::SwitchingKey key) const {
    return {ring(), context().word_shift(amount), std::move(key)};
  }
  [[nodiscard]] rlwe::Hoisted hoist(const Ciphertext& value, const Hoisting& method) const;
  [[nodiscard]] Ciphertext rotate(const rlwe::Shifts& shifts) const { return shifts.evaluate(ring()); }

 protected:
  [[nodiscard]] const Ring& ring() const { return *resources_.ring; }
  [[nodiscard]] const Context& context() const { return *resources_.context; }
  [[nodiscard]] const EvaluationKey& evaluation_key() const { return *resources_.key; }

  /// The terms are sorted by falling level.
  [[nodiscard]] Poly sum_part(const std::vector<Term>& terms, std::size_t part, std::size_t level,
                              const SmallPoly* plaintext = nullptr) const;
  /// What the public key is multiplied by, at a level that has a prime to spare, or else at the top.
  [[nodiscard]] Word mask_factor(std::size_t level, Word nonce) const;
  /// Between -t / 2 and t / 2.
  void centre(SmallPoly& plaintext) const;

  /// The product whose tensor has the factor `factor` still to come. The terms of `square` and of `shifts`
  /// join its other parts before those are transformed back, so one rescaling serves all.
  [[nodiscard]] Ciphertext join(const std::vector<Factors>& terms, const mpz_class& factor, Poly square,
                                const PreparedKey& key, const ProductMethod& method,
                                const rlwe::Shifts& shifts) const;
  /// Switches `square` by itself, and adds the rest of the product, which is at the result's level or is
  /// empty.
  [[nodiscard]] Ciphertext relinearise(std::vector<Poly> rest, Poly square, const PreparedKey& key,
                                       const ProductMethod& method) const;

 private:
  [[nodiscard]] Ciphertext rescaled(const Ciphertext& value, std::size_t level) const;
  [[nodiscard]] std::unique_ptr<rlwe::Gadget> gadget(const KeySwitch& method) const;

  Resources resources_;
};

}  // namespace hetool::exact
