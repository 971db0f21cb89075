#pragma once

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::plan {

/// As `search_moduli`, for HPR: a trial for each count of primes in a digit. No modulus below `least_bits`
/// can work.
[[nodiscard]] std::vector<Trial> search_digits(const Workload& workload, const Trial& blank,
                                               double least_bits);

}  // namespace hetool::plan
