#pragma once

#include "search/workload.h"

namespace hetool::ckks {

/// It refuses what makes no sense, and throws language::OutOfReach if a lower precision might do.
[[nodiscard]] search::Workload workload_for(const search::Request& request);

}  // namespace hetool::ckks
