#pragma once

#include "security/modern/embedding.h"

/// The chances of Babai's nearest-plane algorithm, as natural logarithms, in constant time.
namespace hetool::security::modern {

/// That it finds an error of the expected length and a random direction (Wunderer 2016).
[[nodiscard]] double ln_nearest_plane_chance(const Profile& profile);

/// That the two halves of a right guess collide in a meet-in-the-middle search (Son and Cheon 2019).
[[nodiscard]] double ln_collision_chance(const Profile& profile);

}  // namespace hetool::security::modern
