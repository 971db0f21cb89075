#pragma once

#include "search/request.h"
#include "search/trial.h"

namespace hetool::plan::reals {

/// Every set for CKKS that is worth trying, by rising ring dimension, or else the request's preset. Nothing
/// is timed. If none works it refuses the request, and says what precision would.
[[nodiscard]] std::vector<Trial> run_trials(const Request& request);

}  // namespace hetool::plan::reals
