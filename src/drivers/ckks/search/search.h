#pragma once

#include <vector>

#include "search/request.h"
#include "search/trial.h"

namespace hetool::ckks {

/// Every set for CKKS that is worth trying, by rising ring dimension, or else the request's preset. Nothing
/// is timed. If none works it refuses the request, and says what precision would.
[[nodiscard]] std::vector<search::Trial> run_trials(const search::Request& request);

}  // namespace hetool::ckks
