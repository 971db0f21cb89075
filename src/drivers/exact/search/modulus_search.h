#pragma once

#include <vector>

#include "drivers/exact/search/search_space.h"
#include "search/trial.h"

namespace hetool::exact {

enum class Thoroughness {
  /// Only whether anything works.
  first,
  fastest,
};

/// Searches the primes and key-switching digits for the ring, plaintext moduli and limit that `blank` has. It
/// plans each candidate just as evaluation will.
[[nodiscard]] std::vector<search::Trial> search_moduli(const SearchSpace& space, const search::Trial& blank,
                                                       Thoroughness thoroughness);

}  // namespace hetool::exact
