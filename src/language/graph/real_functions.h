#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "table/numbers/interval.h"

namespace hetool::language {

/// A refusal that does not yet say where in a program it arose.
struct Unplaced : Error {
  Unplaced(const std::string& message, std::string hint)
      : Error(ExitCode::bad_input, message, std::move(hint)) {}
};

/// A precision that cannot be met, where a lower one may be.
struct OutOfReach : Error {
  using Error::Error;
};

/// Each is monotonic wherever it is defined.
enum class RealFunction { inv, exp, log, sqrt, sigmoid, tanh };

[[nodiscard]] std::string_view name_of(RealFunction function);

[[nodiscard]] Real apply(RealFunction function, const Real& x, mpfr_rnd_t rounding = MPFR_RNDN);
/// Refuses a range on which the function is not defined.
[[nodiscard]] Interval image(RealFunction function, const Interval& range);

}  // namespace hetool::language
