#pragma once

#include <vector>

#include "bench/timing.h"
#include "params/parameters.h"

namespace hetool::bench {

/// With so many primes, whatever their security.
[[nodiscard]] Parameters ckks_parameters(std::size_t dimension, std::size_t primes,
                                         std::size_t special_primes);

/// Each operation of CKKS at the top level, under keys that are thrown away. Each result is decrypted and
/// checked.
[[nodiscard]] std::vector<Timing> time_ckks(const Parameters& parameters, const kernels::Backend& backend);

}  // namespace hetool::bench
