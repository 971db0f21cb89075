#pragma once

#include <vector>

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::exact {

/// As `search_moduli`, for HPR: a trial for each count of primes in a digit. No modulus below `least_bits`
/// can work.
[[nodiscard]] std::vector<search::Trial> search_digits(const SearchSpace& space, const search::Trial& blank,
                                                       double least_bits);

}  // namespace hetool::exact
