#pragma once

#include <vector>

#include "bench/timing.h"
#include "circuit/circuit.h"

namespace hetool::bench {

/// Each command's work, once and through temporary files, for a full batch of random blocks under one key.
/// `cipher` is from simon::circuit.
[[nodiscard]] std::vector<Timing> time_simon(const Circuit& cipher, const kernels::Backend& backend);

}  // namespace hetool::bench
