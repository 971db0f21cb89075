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

/// Finds formulas with few ANDs, and remembers them. For degree 2 they have the fewest possible: one for a
/// majority or a multiplexer.
class Formulas {
 public:
  [[nodiscard]] Formula of(TruthTable function);

 private:
  Formula search(TruthTable function);

  std::unordered_map<TruthTable, Formula> known_;
};

/// The most variables in a term of the algebraic normal form.
[[nodiscard]] int degree(TruthTable function);
/// The ANDs in such terms, if they share none.
[[nodiscard]] int products_in(TruthTable terms);

}  // namespace hetool::rewrite
