#pragma once

#include "search/workload.h"

namespace hetool::ckks {

/// It refuses what makes no sense, and throws language::OutOfReach if a lower precision might do.
[[nodiscard]] search::Workload workload_for(const search::Request& request);

/// Plans it just as `eval` will, with the smallest keys for means that serve. The surplus is by how many bits
/// the scale could be smaller. It throws TooDeep if the parameters have too few levels.
[[nodiscard]] search::Choice assess(const search::Workload& workload, const search::Request& request,
                                    ParameterSpec spec);

}  // namespace hetool::ckks
