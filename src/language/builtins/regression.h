#pragma once

#include <string>
#include <vector>

#include "language/analysis/analysis.h"

namespace hetool::language {

struct Variable {
  std::string name;
  NodeId node = 0;
};

/// One round of a linear or a logistic fit: the cells that `Fit` describes. `variables` are the label and
/// then the features. After the first round it reads the weights from the columns of a state.
void add_regression(Analysis& analysis, const Statistics& settings, std::vector<Variable> variables,
                    const Catalog& catalog);

}  // namespace hetool::language
