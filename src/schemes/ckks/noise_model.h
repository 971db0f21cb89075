#pragma once

#include "schemes/ckks/context.h"

namespace hetool::ckks {

/// Bounds on what each operation adds to any slot, before the division by a scale. Each fails with
/// probability at most 2^-64, if roundings and digits behave as uniform.
class NoiseModel {
 public:
  /// It keeps a reference to the context.
  explicit NoiseModel(const Context& context);

  /// From rounding both parts of a ciphertext.
  [[nodiscard]] double rounding() const { return rounding_; }
  /// For certain, whatever the values are.
  [[nodiscard]] double encoding(double scale) const;
  /// Both include the encoding.
  [[nodiscard]] double fresh_from_public_key() const;
  [[nodiscard]] double fresh_from_secret_key() const;

  /// Without the rounding that follows.
  [[nodiscard]] double key_switching(const KeySwitch& method) const;
  /// What Evaluator::average_slots makes of the noise of one rotation.
  [[nodiscard]] double averaging_gain() const;
  /// The same for a cell of Evaluator::pack_means.
  [[nodiscard]] double packing_gain() const;

  /// The fastest method whose noise is within `allowed`, or else the quietest.
  [[nodiscard]] KeySwitch choose_switch(std::size_t level, double allowed) const;

 private:
  const Context* context_;
  double dimension_;
  /// How many standard deviations no slot exceeds.
  double reach_;
  double largest_secret_;
  double error_;
  double rounding_;
};

/// In transforms of one limb, as in rlwe::cost: the terms of a key switch.
[[nodiscard]] double switch_cost(const Context& context, const KeySwitch& method);

}  // namespace hetool::ckks
