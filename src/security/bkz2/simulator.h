#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// The security model of Lepoint and Naehrig (2014, section 3), which rests on BKZ 2.0.
namespace hetool::security::bkz2 {

/// Below this, the Gaussian heuristic misjudges a block's shortest vector.
constexpr std::size_t kMinBlockSize = 50;
/// What LLL reaches in practice.
constexpr double kLllRootHermiteFactor = 1.021;

/// The natural logarithms of the Gram-Schmidt norms of a basis of volume 1.
using Profile = std::vector<double>;

/// Geometric, with the root Hermite factor of LLL.
[[nodiscard]] Profile lll_profile(std::size_t dimension);

/// As a natural logarithm, like the two predictions below.
[[nodiscard]] double log_root_hermite_factor(const Profile& profile);

/// Applies rounds of BKZ to the profile, by Algorithm 2 of Chen and Nguyen (2011). Returns how many it ran:
/// fewer than `max_rounds` if it came to a fixed point. The block size is from kMinBlockSize to the
/// dimension.
std::uint64_t simulate(Profile& profile, std::size_t block_size, std::uint64_t max_rounds);

/// Where endless rounds lead in a lattice much larger than a block. A smaller lattice does no better.
[[nodiscard]] double limit_log_root_hermite_factor(std::size_t block_size);

/// What `simulate` makes of `lll_profile`, in constant time. It is closest near the fixed point, and where a
/// block is a small part of the lattice; elsewhere it may be a few parts in 10,000 off.
[[nodiscard]] double closed_form_log_root_hermite_factor(std::size_t dimension, std::size_t block_size,
                                                         std::uint64_t rounds);

}  // namespace hetool::security::bkz2
