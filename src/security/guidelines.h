#pragma once

#include <optional>

#include "security/problem.h"

namespace hetool::security {

/// Below this, by the modern model, keys are weak.
constexpr int kRequiredBits = 128;

/// The largest log2 q that the guidelines of Bossuat et al. (2024) allow against classical attacks, at the
/// highest of their levels that `bits` reaches. A secret that is not Gaussian gets the row for a ternary one.
/// Nothing if their table has no such entry.
[[nodiscard]] std::optional<int> guideline_log2_modulus(std::size_t dimension,
                                                        const SecretDistribution& secret, double bits);

}  // namespace hetool::security
