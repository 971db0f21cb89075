#include "language/graph/real_functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace hetool::language {

std::string_view name_of(RealFunction function) {
  constexpr std::array<std::string_view, 6> kNames{"inv", "exp", "log", "sqrt", "sigmoid", "tanh"};
  return kNames.at(static_cast<std::size_t>(function));
}

Real apply(RealFunction function, const Real& x, mpfr_rnd_t rounding) {
  switch (function) {
    case RealFunction::inv:
      return Real::apply(mpfr_div, 1, x, rounding);
    case RealFunction::exp:
      return x.apply(mpfr_exp, rounding);
    case RealFunction::log:
      return x.apply(mpfr_log, rounding);
    case RealFunction::sqrt:
      // A rounding may take a variance just below 0.
      return std::max(x, Real(0)).apply(mpfr_sqrt, rounding);
    case RealFunction::sigmoid: {
      const mpfr_rnd_t opposite = rounding == MPFR_RNDD   ? MPFR_RNDU
                                  : rounding == MPFR_RNDU ? MPFR_RNDD
                                                          : rounding;
      return Real::apply(mpfr_div, 1, Real::apply(mpfr_add, 1, (-x).apply(mpfr_exp, opposite), opposite),
                         rounding);
    }
    case RealFunction::tanh:
      break;
  }
  return x.apply(mpfr_tanh, rounding);
}

Interval image(RealFunction function, const Interval& range) {
  const char* problem = nullptr;
  if (function == RealFunction::inv && range.holds(0))
    problem = "a divisor, or the argument of inv, has a pole at 0";
  if (function == RealFunction::log && range.lowest <= 0) problem = "log has a pole at 0, and no value below";
  if (function == RealFunction::sqrt && range.lowest < 0) problem = "sqrt has no value below 0";
  if (problem != nullptr)
    throw Error(ExitCode::bad_input, fmt::format("{}, and here the range is {}", problem, range.to_string()),
                "declare narrower ranges for the columns, or add a constant that keeps it away from 0");
  const bool falls = function == RealFunction::inv;
  return {apply(function, falls ? range.highest : range.lowest, MPFR_RNDD),
          apply(function, falls ? range.lowest : range.highest, MPFR_RNDU)};
}

}  // namespace hetool::language
