#pragma once

#include "security/modern/embedding.h"
#include "security/modern/modern.h"

/// Bounded-distance decoding in a reduced basis: the step that BDD takes once and the hybrids once a guess.
namespace hetool::security::modern {

struct Decoding {
  /// The cost of one target.
  double bits = kNever;
  double ln_chance = 0;
  /// The last this many coordinates are solved exactly, and the rest by nearest planes.
  Count dimension = 0;
};

/// By nearest planes alone (Babai 1986).
[[nodiscard]] Decoding decode_by_nearest_planes(const Profile& profile);
/// ln of the chance that they find an error of the expected length and a random direction (Wunderer 2016).
[[nodiscard]] double ln_nearest_plane_chance(const Profile& profile);
/// The same for a collision of a right guess's halves in a meet-in-the-middle search (Son and Cheon 2019).
[[nodiscard]] double ln_collision_chance(const Profile& profile);

/// Solves the smallest last block in which the error is the shortest vector, and lifts the solution by
/// nearest planes (Liu and Nguyen 2013). It costs kNever if not even the whole lattice is such a block.
[[nodiscard]] Decoding decode_by_last_block(const Profile& profile, CostModel model);

/// The least `Profile::ln_last` at which that block has a dimension of at most `dimension`.
[[nodiscard]] double ln_last_to_decode(Count dimension, double ln_delta);

/// log2 of the number of trials that succeed 99 times in 100.
[[nodiscard]] double repetition_bits(double ln_chance);
/// Its limit for small chances.
[[nodiscard]] double many_repetitions_bits(double ln_chance);

}  // namespace hetool::security::modern
