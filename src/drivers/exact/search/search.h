#pragma once

#include "search/trial.h"

namespace hetool::exact {

/// Every set that is worth trying, for each search space by rising ring dimension; or else the request's
/// preset.
[[nodiscard]] search::Outcome run_trials(const search::Request& request);

/// How many squarings the noisiest result could still take.
[[nodiscard]] std::size_t spare_depth(const search::Choice& choice);

}  // namespace hetool::exact
