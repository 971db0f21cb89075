#pragma once

#include <limits>

#include "schemes/exact/noise_model.h"

namespace hetool::exact {

/// What a product is planned for. Noises are given as Noise::size_bits.
struct ProductNeeds {
  /// What each rounding may add, before and after the product.
  double operand_allowance = 0;
  double result_allowance = 0;
  /// The level of the lower operand.
  std::size_t highest = 0;
  /// The geometric mean of the operands' noises. The result's level never depends on it.
  double operand_bits = -std::numeric_limits<double>::infinity();

  auto operator<=>(const ProductNeeds&) const = default;
};

/// The time of an operation, as in rlwe::cost, the limbs of its result, and those that it needs meanwhile.
struct Effort {
  double cost = 0;
  std::size_t limbs = 0;
  std::size_t scratch_limbs = 0;
};

/// All that a planner has to know about one variant's products. The defaults are those of FV.
class ProductRules {
 public:
  ProductRules() = default;
  ProductRules(const ProductRules&) = delete;
  ProductRules& operator=(const ProductRules&) = delete;
  virtual ~ProductRules() = default;

  /// Whether operands get masks, and so differ by side. See Evaluator::mask. Where they do not, the method
  /// depends on `operand_bits`.
  [[nodiscard]] virtual bool masks() const { return true; }

  /// Whether Evaluator::multiply takes more than one term.
  [[nodiscard]] virtual bool sums_products() const { return false; }

  /// The cheapest method that meets the needs, or where none does, the one that adds least.
  [[nodiscard]] virtual ProductMethod choose(const NoiseModel& model, const ProductNeeds& needs) const = 0;

  [[nodiscard]] virtual Estimate lift(const NoiseModel& model, const Estimate& value, Side side,
                                      const Tensor& tensor) const;
  /// The noise of the product of two lifted operands, before it is relinearised.
  [[nodiscard]] virtual Noise tensor(const NoiseModel& model, const Noise& left, const Noise& right,
                                     const Tensor& tensor) const;
  /// The same of two values, with the best moduli. It is linear in their noises, even past the threshold.
  [[nodiscard]] virtual Noise least_tensor(const NoiseModel& model, const Noise& left,
                                           const Noise& right) const;

  [[nodiscard]] virtual Effort lift_effort(const Context& context, Side side, const Tensor& tensor) const = 0;
  [[nodiscard]] virtual Effort key_effort(const Context& context, const KeySwitch& method) const;
  [[nodiscard]] virtual Effort product_effort(const Context& context, const ProductMethod& method) const = 0;
};

}  // namespace hetool::exact
