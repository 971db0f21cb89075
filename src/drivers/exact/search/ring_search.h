#pragma once

#include <vector>

#include "drivers/exact/search/modulus_search.h"

namespace hetool::exact {

/// The trials of one ring, for each choice of plaintext moduli. `limit_bits` is from `secure_log2_modulus`.
[[nodiscard]] std::vector<search::Trial> search_ring(const SearchSpace& space, const ring::RingShape& shape,
                                                     double limit_bits, Thoroughness thoroughness);

}  // namespace hetool::exact
