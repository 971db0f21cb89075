#pragma once

#include <vector>

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::exact {

/// For a request whose trials all failed: the constraint that binds, and the nearest requests that work.
/// Those have been tried. The last trials are this workload's.
[[nodiscard]] Error explain_refusal(const SearchSpace& space, const std::vector<search::Trial>& trials);

}  // namespace hetool::exact
