#pragma once

#include <vector>

#include "bench/timing.h"
#include "circuit/circuit.h"

namespace hetool::bench {

/// Each command's work, once and through temporary files, for a full batch of random blocks under one key.
/// `cipher` is a built-in, and `rows` is as for paramgen; one batch is timed.
[[nodiscard]] std::vector<Timing> time_cipher(const Circuit& cipher, std::optional<std::size_t> rows,
                                              const kernels::Backend& backend);

}  // namespace hetool::bench
