#pragma once

#include <functional>

#include "drivers/ckks/lower/circuit.h"
#include "language/analysis/analysis.h"

namespace hetool::ckks {

struct Target {
  /// Each function is approximated to 2^-function_bits of the radius of its values.
  int function_bits = 0;
  /// The value of a public node that is the same for every row. Only an analysis with public inputs needs it.
  std::function<Real(language::NodeId)> scalar;
  std::function<mpz_class(language::NodeId)> whole_scalar;
  /// What public columns have in the slots that hold no row.
  Padding public_padding = Padding::zero;
  /// An output is masked where those slots would show something.
  bool hides_padding = false;
  /// A precision was stated, so `abs` follows `function_bits` too. Otherwise it has its usual degree.
  bool fits_kinks = false;
};

/// The program as polynomials, its integers included.
[[nodiscard]] Circuit lower(const language::Analysis& analysis, const Target& target);

}  // namespace hetool::ckks
