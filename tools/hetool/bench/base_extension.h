#pragma once

#include <vector>

#include "bench/timing.h"

namespace hetool::bench {

/// The uncorrected extension of a polynomial from k primes to k others: flat, with each column count of
/// Vollmer, Bigou and Tisserand (2023), and as the engine chooses. Each result is checked against GMP.
/// Primes that are too wide for `backend` take the wide one.
[[nodiscard]] std::vector<Timing> time_base_extension(const kernels::Backend& backend);

}  // namespace hetool::bench
