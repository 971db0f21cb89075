#pragma once

#include <unordered_map>

#include "circuit/rewrite/truth_table.h"

namespace hetool::rewrite {

/// A function as left * right + rest, unless it is affine and so takes no ANDs.
struct Formula {
  /// With those of the three parts.
  std::size_t products = 0;
  TruthTable left = 0;
  TruthTable right = 0;
  TruthTable rest = 0;
};

/// Those that have been found so far.
using Formulas = std::unordered_map<TruthTable, Formula>;

/// One with few ANDs. For degree 2 it has the fewest possible: one for a majority or a multiplexer.
[[nodiscard]] Formula formula_of(TruthTable function, Formulas& known);

/// The most variables in a term of the algebraic normal form.
[[nodiscard]] int degree(TruthTable function);
/// The ANDs in such terms, if they share none.
[[nodiscard]] int products_in(TruthTable terms);

}  // namespace hetool::rewrite
