#pragma once

#include "schemes/exact/evaluator.h"
#include "schemes/exact/product_rules.h"

/// The product of Halevi, Polyakov and Shoup (2019), as Kim, Polyakov and Zucca (2021) improve it: with one
/// operand modulo Q and the other modulo P, their tensor product is exact modulo Q P. The key for
/// relinearisation lives modulo a divisor of Q P, so its terms join the tensor product before the transform
/// back, and one rescaling serves both.
namespace hetool::exact::bfv {

[[nodiscard]] const exact::ProductRules& hps_rules();
[[nodiscard]] std::unique_ptr<exact::Evaluator> make_hps_evaluator(const exact::Resources& resources);

}  // namespace hetool::exact::bfv
