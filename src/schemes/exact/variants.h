#pragma once

#include "ring/slots.h"
#include "schemes/exact/evaluator.h"
#include "schemes/exact/product_rules.h"

/// From a context to the classes of its variant. Each result keeps references to the arguments.
namespace hetool::exact {

[[nodiscard]] const ProductRules& rules_of(const Context& context);
[[nodiscard]] std::unique_ptr<Cipher> make_cipher(const Ring& ring, const Context& context);
[[nodiscard]] std::unique_ptr<Evaluator> make_evaluator(const Resources& resources);
[[nodiscard]] std::unique_ptr<ring::Slots> make_slots(const Context& context, Word plain_modulus,
                                                      const kernels::Backend& backend);

}  // namespace hetool::exact
