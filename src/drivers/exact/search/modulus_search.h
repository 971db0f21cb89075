#pragma once

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::plan {

enum class Effort {
  /// Only whether anything works.
  first,
  fastest,
};

/// Searches the primes and key-switching digits for the ring, plaintext moduli and limit that `blank` has. It
/// plans each candidate just as evaluation will.
[[nodiscard]] std::vector<Trial> search_moduli(const Workload& workload, const Trial& blank, Effort effort);

}  // namespace hetool::plan
