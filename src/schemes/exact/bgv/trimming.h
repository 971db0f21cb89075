#pragma once

#include "schemes/exact/context.h"

namespace hetool::exact::bgv {

/// A modulus of about `bits` in the fewest primes: a prefix of the chain, and primes that trim it to size.
/// Where it can, the last of those makes the whole -1 modulo t, so that `product_factor` is just t.
[[nodiscard]] exact::Tensor trim_to(const exact::Context& context, double bits);
/// Whether `product_factor` is always t for such a modulus. Otherwise it may be up to t^2 / 2.
[[nodiscard]] bool can_trim_factor(const exact::Context& context);

}  // namespace hetool::exact::bgv
