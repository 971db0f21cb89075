#pragma once

#include <vector>

#include "bench/timing.h"

namespace hetool::bench {

/// One limb of each ring in Table 1 of Bajard et al. (2017): each reduction alone, from a transformed product
/// to its remainder, and the whole product from coefficients, with the tensor transform's beside it.
/// All run on `backend` with a prime of 50 bits, and then with one of the paper's 62.
[[nodiscard]] std::vector<Timing> time_reductions(const kernels::Backend& backend);

}  // namespace hetool::bench
