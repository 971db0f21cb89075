#include "schemes/exact/product_rules.h"

#include "schemes/exact/cost_model.h"

namespace hetool::exact {

Estimate ProductRules::lift(const NoiseModel& model, const Estimate& value, Side /*side*/,
                            const Tensor& tensor) const {
  const Estimate mask = model.mask(tensor.level);
  return model.sum({{&value}, {&mask}}, false, tensor.level);
}

/// With phases A and B over the integers, the product's noise is t (A b + B a - a b). Given a and b, the
/// first two terms are independent Gaussians.
Noise ProductRules::least_tensor(const NoiseModel& model, const Noise& left, const Noise& right) const {
  return (model.rounding(0) * left.hypot(right)).shifted(model.context().plain_bits());
}

Noise ProductRules::tensor(const NoiseModel& model, const Noise& left, const Noise& right,
                           const Tensor& /*tensor*/) const {
  return least_tensor(model, left, right) +
         right.shifted(left.tail_bits(model.spectrum(), 2 * kFailureBits) + model.context().plain_bits());
}

Effort ProductRules::key_effort(const Context& context, const KeySwitch& method) const {
  return {cost::prepare_key(context, method), context.parts() * cost::digit_limbs(context, method)};
}

}  // namespace hetool::exact
