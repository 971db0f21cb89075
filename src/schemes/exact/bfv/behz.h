#pragma once

#include "schemes/exact/evaluator.h"
#include "schemes/exact/product_rules.h"

/// The product of Bajard, Eynard, Hasan and Zucca (2016). No conversion estimates its overflow: a small
/// Montgomery reduction removes that of the first, the second floors and leaves its own in the noise, and a
/// redundant prime shows that of the third (Shenoy and Kumaresan 1989).
namespace hetool::exact::bfv {

[[nodiscard]] const exact::ProductRules& behz_rules();
[[nodiscard]] std::unique_ptr<exact::Evaluator> make_behz_evaluator(const exact::Resources& resources);

}  // namespace hetool::exact::bfv
