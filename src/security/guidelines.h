#pragma once

#include <array>
#include <cstddef>

/// The security guidelines of Bossuat et al. (2024), for uniform ternary secrets and classical attacks.
namespace hetool::security {

constexpr std::array<int, 3> kLevels{128, 192, 256};
constexpr int kRequiredBits = kLevels[0];
/// The table assumes errors at least this wide.
constexpr double kMinSigma = 3.19;

/// The largest log2 of a key's modulus that gives at least `bits` of security; 0 if the table has none.
[[nodiscard]] int max_log2_modulus(std::size_t dimension, int bits);

/// The highest level that the table vouches for, or 0.
[[nodiscard]] int guaranteed_bits(std::size_t dimension, double log2_modulus, double sigma);

}  // namespace hetool::security
