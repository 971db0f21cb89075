#pragma once

#include <vector>

#include "base/error.h"
#include "circuit/real/interval.h"

namespace hetool::real {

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
enum class Function { inv, exp, log, sqrt, sigmoid, tanh };

constexpr std::size_t kMaxDegree = 1023;

[[nodiscard]] std::optional<Function> find_function(std::string_view name);
[[nodiscard]] std::string_view name_of(Function function);

[[nodiscard]] Real apply(Function function, const Real& x);
/// Refuses a range on which the function is not defined.
[[nodiscard]] Interval image(Function function, const Interval& range);

/// A sum of Chebyshev polynomials of x in [-1, 1], for the function's value at centre + radius x.
struct Approximation {
  std::vector<Real> coefficients;
  Real error;
};

/// The shortest start of the function's Chebyshev series that is within `tolerance`. That is within a few
/// bits of the best polynomial of its degree. It refuses to go past `kMaxDegree`.
[[nodiscard]] Approximation approximate(Function function, const Interval& range, const Real& tolerance);

}  // namespace hetool::real
