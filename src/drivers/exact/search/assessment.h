#pragma once

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::exact {

/// Plans a workload just as evaluation will, on parameters that have all but their rotation keys. It gives
/// them the smallest of those that serve.
[[nodiscard]] search::Choice assess(const SearchSpace& space, ParameterSpec spec);

}  // namespace hetool::exact
