#pragma once

#include "kernels/backend.h"
#include "rns/basis.h"

namespace hetool::rns {

/// The column count with which a conversion from `sources` to so many primes should be quickest; 1 is flat.
/// It follows from the arguments alone.
[[nodiscard]] std::size_t fastest_columns(const kernels::Backend& backend, const Basis& sources,
                                          std::size_t targets);

}  // namespace hetool::rns
