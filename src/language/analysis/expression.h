#pragma once

#include "language/analysis/aggregates.h"

namespace hetool::program {

/// What the names of a program stand for.
class Names {
 public:
  Names() = default;
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;
  virtual ~Names() = default;

  [[nodiscard]] virtual bool defines(const std::string& name) const = 0;
  /// Refuses one that stands for nothing.
  [[nodiscard]] virtual Value look_up(const Expression& name) = 0;
};

/// Turns an expression into nodes. Aggregates cover the rows for which `condition` holds, and `modulus` is
/// that of a cast to `mod`.
[[nodiscard]] Value evaluate(const Expression& expression, Graph& graph, real::Graph& reals, Names& names,
                             NodeId condition, Word modulus);

}  // namespace hetool::program
