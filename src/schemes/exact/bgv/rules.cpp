#include <cmath>

#include "rlwe/cost.h"
#include "schemes/exact/bgv/bgv.h"
#include "schemes/exact/bgv/trimming.h"
#include "schemes/exact/cost_model.h"
#include "schemes/exact/levels.h"

namespace hetool::exact::bgv {
namespace {

using cost::real;
using rlwe::cost::conversion;
using rlwe::cost::operand_product;

/// Each product rests on one operand's ceiling, and a circuit has fewer than 2^32 products.
constexpr double kCeilingFailureBits = kFailureBits + 32;
/// Sizes of Q' come in such steps, so that like products share operands and keys. A miss by half of it costs
/// a sixth of a bit.
constexpr double kGrainBits = 2;
/// Whole runs of SIMON take this much longer than their operations count, relative to FV's.
constexpr double kMeasuredSlowdown = 1.25;

/// The two noises may be the same one.
Noise product_of(const NoiseModel& model, const Noise& left, const Noise& right) {
  return (left.ceiling(model.spectrum(), kCeilingFailureBits) * right).shifted(model.montgomery_bits());
}

double factor_bits(const Context& context, const Basis& basis) {
  double largest = 0;
  for (const Word modulus : context.plain_moduli())
    largest = std::max(largest, std::abs(product_factor(basis, modulus).get_d()));
  return std::log2(largest);
}

std::size_t primes_of(const Tensor& tensor) { return tensor.primes + tensor.trim.size(); }

/// Noises a and b become t Q' (a + r / Q') (b + r / Q'), where r is a rounding's. That is least where
/// Q' = r / sqrt(a b).
class BgvRules final : public ProductRules {
 public:
  [[nodiscard]] bool masks() const override { return false; }
  [[nodiscard]] bool sums_products() const override { return true; }

  [[nodiscard]] ProductMethod choose(const NoiseModel& model, const ProductNeeds& needs) const override {
    const Context& context = model.context();
    const double bits =
        std::clamp(model.rounding(0).size_bits() - std::max(needs.operand_bits, needs.operand_allowance), 0.0,
                   context.bits(context.top_level()));
    const Tensor tensor = trim_to(context, kGrainBits * std::round(bits / kGrainBits));
    return {tensor,
            {choose_relinearisation(model, needs.result_allowance,
                                    choose_square_level(model, needs.result_allowance, needs.highest),
                                    context.key_primes()),
             true},
            choose_level(model, needs.result_allowance, needs.highest)};
  }

  [[nodiscard]] Estimate lift(const NoiseModel& model, const Estimate& value, Side /*side*/,
                              const Tensor& tensor) const override {
    return {tensor.level, value.noise + model.rounding(model.context().bits(tensor))};
  }

  [[nodiscard]] Noise tensor(const NoiseModel& model, const Noise& left, const Noise& right,
                             const Tensor& tensor) const override {
    const Context& context = model.context();
    return product_of(model, left, right)
        .shifted(context.bits(tensor) +
                 (context.largest_plain_modulus() == 2 ? 1 : factor_bits(context, context.basis(tensor))));
  }

  [[nodiscard]] Noise least_tensor(const NoiseModel& model, const Noise& left,
                                   const Noise& right) const override {
    const double bits = model.rounding(0).size_bits() - (left.size_bits() + right.size_bits()) / 2;
    const Noise rounding = model.rounding(bits);
    const double factors = can_trim_factor(model.context()) ? 1 : 2;
    return product_of(model, left + rounding, right + rounding)
        .shifted(bits + 1 + factors * (model.context().plain_bits() - 1));
  }

  [[nodiscard]] Effort lift_effort(const Context& /*context*/, Side /*side*/,
                                   const Tensor& tensor) const override {
    const std::size_t primes = primes_of(tensor);
    return {kMeasuredSlowdown * 2 * (conversion(tensor.trim.size() + 1, primes) + real(primes)), 2 * primes};
  }

  [[nodiscard]] Effort product_effort(const Context& context, const ProductMethod& method) const override {
    const Relinearisation& key = method.relinearisation;
    const std::size_t own = primes_of(method.tensor);
    const std::size_t all = std::max(method.tensor.primes, key.key_primes) + method.tensor.trim.size();
    const std::size_t dropped = all - std::min(all, method.result_level);
    const double counted = real(own + 2 * all) + 4 * operand_product(own) +
                           conversion(method.tensor.trim.size(), key.level) +
                           2 * conversion(dropped, method.result_level) + cost::switch_terms(context, key);
    return {kMeasuredSlowdown * counted, 2 * method.result_level,
            cost::switch_scratch_limbs(context, key) + 2 * dropped};
  }
};

}  // namespace

const ProductRules& rules() {
  static const BgvRules rules;
  return rules;
}

}  // namespace hetool::exact::bgv
