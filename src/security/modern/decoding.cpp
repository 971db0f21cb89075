#include "security/modern/decoding.h"

#include "security/modern/reduction.h"
#include "security/modern/search.h"

namespace hetool::security::modern {
namespace {

constexpr double kFailureRate = 0.01;

}  // namespace

Decoding decode_by_nearest_planes(const Profile& profile) {
  return {2 * std::log2(real(std::max<Count>(profile.dimension, 1))), ln_nearest_plane_chance(profile), 1};
}

double ln_last_to_decode(Count dimension, double ln_delta) {
  // With the target's coordinate the block has one dimension more, and the error in it has length
  // sqrt(rank). By the Gaussian heuristic nothing is shorter once the volume exceeds that of its ball.
  const Count rank = dimension + 1;
  const double ln_ball = ln_unit_ball_volume(rank) + real(rank) / 2 * std::log(real(rank));
  return ln_ball / real(dimension) - real(dimension - 1) * ln_delta;
}

Decoding decode_by_last_block(const Profile& profile, CostModel model) {
  const double asymptotic = 1 + (std::log(kTwoPiE) / 2 - profile.ln_last) / profile.ln_delta;
  const auto hint = static_cast<Count>(std::clamp(asymptotic, 1.0, real(profile.dimension)));
  const Count dimension = first_passing({1, profile.dimension}, hint, [&](Count candidate) {
    return profile.ln_last >= ln_last_to_decode(candidate, profile.ln_delta);
  });
  if (dimension > profile.dimension) return {};
  const Profile rest{profile.dimension - dimension, profile.ln_last + 2 * profile.ln_delta * real(dimension),
                     profile.ln_delta};
  const Decoding lift = decode_by_nearest_planes(rest);
  // BKZ with one block as large as the lattice finds one shortest vector.
  return {add_bits(Bkz(model, dimension + 1).bits(dimension + 1), lift.bits), lift.ln_chance, dimension};
}

double many_repetitions_bits(double ln_chance) {
  return std::log2(-std::log(kFailureRate)) - ln_chance / kLn2;
}

double repetition_bits(double ln_chance) {
  // The chance itself may underflow.
  if (ln_chance < -20) return many_repetitions_bits(ln_chance);
  const double chance = std::exp(ln_chance);
  if (chance >= 1 - kFailureRate) return 0;
  return std::log2(std::ceil(std::log(kFailureRate) / std::log1p(-chance)));
}

}  // namespace hetool::security::modern
