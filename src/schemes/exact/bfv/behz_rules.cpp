#include <cmath>

#include "rlwe/cost.h"
#include "schemes/exact/bfv/behz.h"
#include "schemes/exact/cost_model.h"
#include "schemes/exact/levels.h"

namespace hetool::exact::bfv {
namespace {

using cost::real;
using rlwe::cost::conversion;
using rlwe::cost::kPass;
using rlwe::cost::operand_product;

/// Each part comes out too small by a sum of `level` fractions. Their mean is the same in every coefficient,
/// so it gets the worst case.
Noise flooring(const NoiseModel& model, std::size_t level) {
  const double dimension = real(model.context().shape().dimension);
  const Noise error =
      Noise::bounded(std::log2(real(level) * dimension / 2)) + Noise::gaussian(real(level) * dimension / 12);
  const Noise secret = model.secret_size() + Noise::bounded(0);
  return (error * secret * secret).shifted(-model.context().bits(level));
}

class BehzRules final : public ProductRules {
 public:
  [[nodiscard]] ProductMethod choose(const NoiseModel& model, const ProductNeeds& needs) const override {
    const Context& context = model.context();
    std::size_t level = choose_level(model, needs.operand_allowance, needs.highest);
    const std::size_t result_level = choose_level(model, needs.result_allowance, level);
    while (level < needs.highest && flooring(model, level).size_bits() > needs.result_allowance) ++level;

    std::size_t primes = level + 2;
    while (context.bits(primes) < 2 * context.bits(level) + context.quotient_bits()) ++primes;
    return {{level, primes},
            {choose_relinearisation(model, needs.result_allowance,
                                    choose_square_level(model, needs.result_allowance, level),
                                    context.key_primes())},
            result_level};
  }

  [[nodiscard]] Noise tensor(const NoiseModel& model, const Noise& left, const Noise& right,
                             const Tensor& tensor) const override {
    return ProductRules::tensor(model, left, right, tensor) + flooring(model, tensor.level);
  }

  [[nodiscard]] Effort lift_effort(const Context& context, Side /*side*/,
                                   const Tensor& tensor) const override {
    const std::size_t others = tensor.primes - tensor.level;
    return {cost::sum(context, 2, tensor.level, tensor.level) +
                2 * (conversion(tensor.level, others + 1) + conversion(1, others) + 3 * kPass * real(others) +
                     real(tensor.primes)),
            2 * tensor.primes, 2 * others};
  }

  [[nodiscard]] Effort product_effort(const Context& context, const ProductMethod& method) const override {
    const std::size_t level = method.tensor.level;
    const std::size_t primes = method.tensor.primes;
    const double division =
        2 * conversion(level, primes - level) + conversion(1, level) + 3 * kPass * real(level);
    return {3 * (real(primes) + division) + 4 * operand_product(primes) +
                cost::switch_apart(context, method.relinearisation, method.result_level),
            2 * method.result_level,
            std::max(cost::switch_scratch_limbs(context, method.relinearisation), 4 * primes)};
  }
};

}  // namespace

const ProductRules& behz_rules() {
  static const BehzRules rules;
  return rules;
}

}  // namespace hetool::exact::bfv
