#pragma once

#include <optional>
#include <vector>

#include "bench/timing.h"

namespace hetool::bench {

/// The bare transforms of one limb, in place: the negacyclic one with primes of 50 and 60 bits, and the
/// tensor transform for m = 65535 at its dimension. With no `dimension`, from 4096 to 65536.
[[nodiscard]] std::vector<Timing> time_transforms(std::optional<std::size_t> dimension,
                                                  const kernels::Backend& backend);

}  // namespace hetool::bench
