#include "language/graph/real_functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace hetool::language {
namespace {

/// A wave that is 1 at `crest` quarter turns.
Interval with_turning_points(Interval values, const Interval& range, int crest) {
  // The margin is far above the roundings of these quotients, and can only widen the result.
  const Real margin = (1 + range.magnitude()) * 0x1p-160;
  const auto is_reached = [&](int quarters) {
    const auto turns = [quarters](const Real& x) { return (2 * x / Real::pi() - quarters) / 4; };
    return floor(turns(range.highest) + margin) >= turns(range.lowest) - margin;
  };
  if (is_reached(crest)) values.highest = 1;
  if (is_reached(crest + 2)) values.lowest = -1;
  return values;
}

}  // namespace

std::string_view name_of(RealFunction function) {
  constexpr std::array<std::string_view, 9> kNames{"inv",  "exp", "log", "sqrt", "sigmoid",
                                                   "tanh", "sin", "cos", "abs"};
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
    case RealFunction::sin:
      return x.apply(mpfr_sin, rounding);
    case RealFunction::cos:
      return x.apply(mpfr_cos, rounding);
    case RealFunction::abs:
      return abs(x);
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
                "declare ranges that keep it clear of that, as in real[0.1,100]; a function of sums or means "
                "needs none");
  const auto at = [function](const Real& x) {
    return Interval{apply(function, x, MPFR_RNDD), apply(function, x, MPFR_RNDU)};
  };
  Interval ends = at(range.lowest).joined(at(range.highest));
  if (function == RealFunction::abs && range.holds(0)) return ends.joined({});
  if (function != RealFunction::sin && function != RealFunction::cos) return ends;
  return with_turning_points(ends, range, function == RealFunction::sin ? 1 : 0);
}

}  // namespace hetool::language
