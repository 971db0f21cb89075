#include <cmath>

#include "rlwe/cost.h"
#include "schemes/exact/cost_model.h"
#include "schemes/exact/hpr/hpr.h"
#include "schemes/exact/levels.h"

namespace hetool::exact::hpr {
namespace {

using cost::real;
using rlwe::cost::conversion;
using rlwe::cost::kPass;
using rlwe::cost::operand_product;

/// What is done to one wide digit.
struct DigitCosts {
  explicit DigitCosts(const Context& context)
      : primes(2 * context.chain().size() + 1),
        extension(conversion(context.chain().size(), context.chain().size() + 1)),
        transform(real(primes)),
        carry(2 * extension + 4 * kPass * real(primes)) {}

  std::size_t primes;
  double extension;
  double transform;
  double carry;
};

class DigitRules final : public ProductRules {
 public:
  [[nodiscard]] ProductMethod choose(const NoiseModel& model, const ProductNeeds& needs) const override {
    const Context& context = model.context();
    // The half that is not computed counts as much as the roundings of this many operands.
    const std::size_t level =
        choose_level(model, needs.operand_allowance - std::log2(real(needs.highest)) / 2, needs.highest);
    const std::size_t square_level = choose_square_level(model, needs.result_allowance, level);

    // By rising cost and falling noise. A digit more of the key divides its noise by p.
    KeySwitch method;
    const auto suffices = [&] { return model.key_switching(method).size_bits() <= needs.result_allowance; };
    for (const std::size_t digit_primes : {context.chain().size(), std::size_t{1}}) {
      method = {square_level, digit_primes, square_level};
      while (!suffices() && method.key_primes < context.top_level()) ++method.key_primes;
      if (suffices()) break;
    }
    return {{level, level}, {method, true}, choose_level(model, needs.result_allowance, level)};
  }

  [[nodiscard]] Noise tensor(const NoiseModel& model, const Noise& left, const Noise& right,
                             const Tensor& tensor) const override {
    const Context& context = model.context();
    const Noise truncation = (model.rounding(0) * model.rounding(context.bits(tensor.level)))
                                 .shifted(context.plain_bits() + std::log2(real(tensor.level)) / 2);
    return ProductRules::tensor(model, left, right, tensor) + truncation;
  }

  [[nodiscard]] Effort lift_effort(const Context& context, Side /*side*/,
                                   const Tensor& tensor) const override {
    const DigitCosts digit(context);
    return {
        cost::sum(context, 2, tensor.level, tensor.level) +
            real(tensor.level) * (2 * (digit.extension + digit.transform) + 5 * kPass * real(digit.primes)),
        3 * tensor.level * digit.primes, context.limbs(tensor.level)};
  }

  [[nodiscard]] Effort key_effort(const Context& context, const KeySwitch& method) const override {
    const DigitCosts digit(context);
    const std::size_t digits = 2 * context.digit_count(method) * method.key_primes;
    return {real(digits) * (digit.extension + digit.transform + kPass * real(digit.primes)),
            digits * digit.primes};
  }

  [[nodiscard]] Effort product_effort(const Context& context, const ProductMethod& method) const override {
    const DigitCosts digit(context);
    const std::size_t level = method.tensor.level;
    const std::size_t rows = context.digit_count(method.relinearisation);
    const std::size_t products = 3 * level * (level + 1) / 2 + 2 * rows * method.relinearisation.key_primes;
    return {3 * real(level + 1) * (digit.transform + digit.carry) +
                real(rows) * (digit.extension + digit.transform) +
                real(products) * operand_product(digit.primes),
            context.limbs(method.result_level), (3 * (level + 1) + rows) * digit.primes};
  }
};

}  // namespace

const ProductRules& rules() {
  static const DigitRules rules;
  return rules;
}

}  // namespace hetool::exact::hpr
