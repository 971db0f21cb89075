#include "security/bkz2/simulator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "security/modern/log_math.h"

namespace hetool::security::bkz2 {
namespace {

using std::numbers::pi;

/// log2 of the Gram-Schmidt norms of an HKZ-reduced random lattice of volume 1, as Chen and Nguyen (2011)
/// measured them on average.
constexpr std::array<double, 45> kHkzShape{
    0.789527997,  0.780003184,  0.750872219,  0.706520455,  0.696345241,  0.660533842,  0.626274719,
    0.581480717,  0.553171463,  0.520811087,  0.487994339,  0.459541471,  0.414638320,  0.392811730,
    0.339090376,  0.306561492,  0.276041188,  0.236698863,  0.196186342,  0.161214212,  0.110895135,
    0.067826162,  0.027280716,  -0.023460998, -0.032052722, -0.094033103, -0.129109088, -0.176965384,
    -0.209405755, -0.265867993, -0.299031324, -0.349338597, -0.380428160, -0.427399405, -0.474944678,
    -0.530140673, -0.561625221, -0.612008794, -0.669011015, -0.713766732, -0.754041787, -0.808609696,
    -0.859933249, -0.884479964, -0.886666930};

/// The profile only approaches its fixed point. A round that moves no entry further than this has arrived.
constexpr double kStandstill = 1e-9;

/// ln of the shortest vector's length in a lattice of volume 1, by the Gaussian heuristic.
double log_shortest_length(std::size_t rank) {
  return -modern::ln_unit_ball_volume(static_cast<modern::Count>(rank)) / static_cast<double>(rank);
}

/// What enumeration finds in a block of one rank.
struct BlockRule {
  explicit BlockRule(std::size_t rank)
      : inverse_rank(1 / static_cast<double>(rank)), unit_length(log_shortest_length(rank)) {}

  [[nodiscard]] double shortest(double log_volume) const { return log_volume * inverse_rank + unit_length; }

  double inverse_rank;
  double unit_length;
};

/// Returns the largest move of an entry. `rules` are for the ranks from the block size down.
double run_round(Profile& profile, std::size_t block_size, const std::vector<BlockRule>& rules) {
  const std::size_t last_full_block = profile.size() - block_size;
  const std::size_t tail = profile.size() - kHkzShape.size();
  // Reducing a block keeps its volume, so the next block's follows from the entries that leave and join.
  double log_volume = 0;
  for (std::size_t i = 0; i < block_size; ++i) log_volume += profile[i];

  double largest_move = 0;
  for (std::size_t i = 0; i < tail; ++i) {
    const double shortest = rules[i > last_full_block ? i - last_full_block : 0].shortest(log_volume);
    // The first insertion disturbs all that follows, so every later block is reduced afresh.
    if (largest_move > 0 || shortest < profile[i]) {
      largest_move = std::max(largest_move, std::abs(shortest - profile[i]));
      profile[i] = shortest;
    }
    if (i < last_full_block) log_volume += profile[i + block_size];
    log_volume -= profile[i];
  }
  if (largest_move == 0) return 0;
  for (std::size_t i = 0; i < kHkzShape.size(); ++i)
    profile[tail + i] = log_volume / kHkzShape.size() + kHkzShape[i] * std::numbers::ln2;
  return largest_move;
}

/// The share of a straight line's end that diffusion between closed ends leaves after this time:
/// 8 / pi^2 times the sum over odd j of exp(-j^2 time) / j^2.
double undiffused_share(double time) {
  // Early on the series is slow, but then neither end feels the other.
  if (time < 0.1) return 1 - 4 / pi * std::sqrt(time / pi);
  double sum = 0;
  for (int j = 1; j * j * time < 30; j += 2) sum += std::exp(-j * j * time) / (j * j);
  return 8 / (pi * pi) * sum;
}

}  // namespace

Profile lll_profile(std::size_t dimension) {
  const auto size = static_cast<double>(dimension);
  const double first = size * std::log(kLllRootHermiteFactor);
  Profile profile(dimension);
  for (std::size_t i = 0; i < dimension; ++i)
    profile[i] = first * (1 - 2 * static_cast<double>(i) / (size - 1));
  return profile;
}

double log_root_hermite_factor(const Profile& profile) {
  return profile.front() / static_cast<double>(profile.size());
}

std::uint64_t simulate(Profile& profile, std::size_t block_size, std::uint64_t max_rounds) {
  ensure(block_size >= kMinBlockSize && block_size <= profile.size(), "the block size suits the simulator");
  std::vector<BlockRule> rules;
  for (std::size_t rank = block_size; rank > kHkzShape.size(); --rank) rules.emplace_back(rank);
  for (std::uint64_t round = 1; round <= max_rounds; ++round)
    if (run_round(profile, block_size, rules) < kStandstill) return round;
  return max_rounds;
}

double limit_log_root_hermite_factor(std::size_t block_size) {
  return log_shortest_length(block_size) / static_cast<double>(block_size - 1);
}

double closed_form_log_root_hermite_factor(std::size_t dimension, std::size_t block_size,
                                           std::uint64_t rounds) {
  // A round averages each entry with its block, so the profile's excess over its limit obeys the heat
  // equation.
  const auto size = static_cast<double>(dimension);
  const auto block = static_cast<double>(block_size);
  const double time = pi * pi * block * (block - 1) * static_cast<double>(rounds) / (2 * size * size);
  const double limit = limit_log_root_hermite_factor(block_size);
  return limit + (std::log(kLllRootHermiteFactor) - limit) * undiffused_share(time);
}

}  // namespace hetool::security::bkz2
