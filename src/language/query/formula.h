#pragma once

#include <gmpxx.h>

#include <utility>
#include <vector>

#include "language/graph/real_functions.h"

namespace hetool::language {

/// What `decrypt` computes of a program. Values are numbered: first the cells, and then the operations.
struct Formula {
  struct Operation {
    enum class Kind { sum, product, function };

    Kind kind = Kind::sum;
    /// Earlier values, each with its weight in a sum or its exponent in a product.
    std::vector<std::pair<std::size_t, mpq_class>> terms;
    mpq_class constant;
    RealFunction function = RealFunction::inv;
  };

  struct Result {
    ColumnType type;
    /// One for each row. Only a fraction has denominators, and a real may.
    std::vector<std::size_t> values;
    std::vector<std::size_t> denominators;
  };

  std::vector<Operation> operations;
  std::vector<Result> results;
};

}  // namespace hetool::language
