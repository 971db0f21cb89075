#include "rlwe/cost.h"
#include "schemes/exact/bfv/hps.h"
#include "schemes/exact/cost_model.h"
#include "schemes/exact/levels.h"

namespace hetool::exact::bfv {
namespace {

using cost::real;
using rlwe::cost::conversion;
using rlwe::cost::operand_product;

class HpsRules final : public ProductRules {
 public:
  [[nodiscard]] bool sums_products() const override { return true; }

  [[nodiscard]] ProductMethod choose(const NoiseModel& model, const ProductNeeds& needs) const override {
    const Context& context = model.context();
    const std::size_t level = choose_level(model, needs.operand_allowance, needs.highest);

    // P is worth no more precision than Q has; half a bit less lets primes of nearly one size pair up.
    const double right_bits =
        std::min(model.rounding(0).size_bits() - needs.operand_allowance, context.bits(level) - 0.5);
    std::size_t primes = level + 1;
    while (primes < context.all_primes() && context.bits(primes) - context.bits(level) < right_bits) ++primes;

    const std::size_t square_level = choose_square_level(model, needs.result_allowance, level);
    primes = std::max(primes, square_level);

    // Montgomery's reduction would cost the tensor product noise, so only the key's terms take it.
    const bool joins = context.parts() == 2 && context.shape().reduction != ring::Reduction::montgomery;
    return {{level, primes},
            {choose_relinearisation(model, needs.result_allowance, square_level,
                                    joins ? std::min(context.key_primes(), primes) : context.key_primes()),
             joins},
            choose_level(model, needs.result_allowance, level)};
  }

  [[nodiscard]] Estimate lift(const NoiseModel& model, const Estimate& value, Side side,
                              const Tensor& tensor) const override {
    Estimate lifted = ProductRules::lift(model, value, side, tensor);
    const Context& context = model.context();
    if (side == Side::right)
      lifted.noise = lifted.noise + model.rounding(context.bits(tensor.primes) - context.bits(tensor.level));
    return lifted;
  }

  [[nodiscard]] Effort lift_effort(const Context& context, Side side, const Tensor& tensor) const override {
    const double conversions =
        (side == Side::right ? 2 : 1) * conversion(tensor.level, tensor.primes - tensor.level);
    return {cost::sum(context, 2, tensor.level, tensor.level) +
                real(context.parts()) * (conversions + real(tensor.primes)),
            context.parts() * tensor.primes};
  }

  [[nodiscard]] Effort product_effort(const Context& context, const ProductMethod& method) const override {
    const std::size_t primes = method.tensor.primes;
    const Relinearisation& key = method.relinearisation;
    const double square = real(primes) + operand_product(primes) + conversion(primes - key.level, key.level);
    const double rest = 2 * real(primes) + 3 * operand_product(primes) +
                        2 * conversion(primes - method.result_level, method.result_level);
    return {square + (context.parts() == 2 ? rest : 0) +
                (key.joins ? cost::switch_terms(context, key)
                           : cost::switch_apart(context, key, method.result_level)),
            context.limbs(method.result_level), cost::switch_scratch_limbs(context, key) + primes};
  }
};

}  // namespace

const ProductRules& hps_rules() {
  static const HpsRules rules;
  return rules;
}

}  // namespace hetool::exact::bfv
