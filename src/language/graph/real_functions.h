#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "table/numbers/interval.h"

namespace hetool::language {

/// A precision that cannot be met, where a lower one may be.
struct OutOfReach : Error {
  using Error::Error;
};

/// Stored in files. Those before `sin` are monotonic wherever they are defined.
enum class RealFunction { inv, exp, log, sqrt, sigmoid, tanh, sin, cos, abs };

[[nodiscard]] std::string_view name_of(RealFunction function);

[[nodiscard]] Real apply(RealFunction function, const Real& x, mpfr_rnd_t rounding = MPFR_RNDN);
/// Refuses a range on which the function is not defined.
[[nodiscard]] Interval image(RealFunction function, const Interval& range);

}  // namespace hetool::language
