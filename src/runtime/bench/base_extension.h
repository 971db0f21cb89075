#pragma once

#include "runtime/bench/timing.h"

namespace hetool::runtime::bench {

[[nodiscard]] std::vector<Timing> time_base_extension(const kernels::Backend& backend);

}  // namespace hetool::runtime::bench
