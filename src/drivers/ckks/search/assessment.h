#pragma once

#include "drivers/ckks/search/workload.h"
#include "search/trial.h"

namespace hetool::plan::reals {

/// Plans the work just as `eval` will. The surplus is by how many bits the scale could be smaller. It throws
/// TooDeep if the parameters have too few levels.
[[nodiscard]] Choice assess(const Work& work, const Request& request, ParameterSpec spec);

}  // namespace hetool::plan::reals
