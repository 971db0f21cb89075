#pragma once

#include "runtime/bench/timing.h"

namespace hetool::runtime::bench {

[[nodiscard]] std::vector<Timing> time_reductions(const kernels::Backend& backend);

}  // namespace hetool::runtime::bench
