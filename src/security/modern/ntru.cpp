#include "security/modern/ntru.h"

#include <array>
#include <utility>

#include "security/modern/reduction.h"
#include "security/modern/search.h"

namespace hetool::security {
namespace modern {
namespace {

/// The slope of ln(Gram-Schmidt length) after BKZ. Small blocks do not follow the Gaussian heuristic, so
/// they interpolate between Ducas and van Woerden's measurements.
double profile_slope(Count block_size) {
  constexpr Count kAsymptoticFrom = 70;
  constexpr std::array<std::pair<Count, double>, 7> kMeasured{{{2, 0.04473},
                                                               {9, 0.04237},
                                                               {20, 0.03222},
                                                               {25, 0.02954},
                                                               {30, 0.02827},
                                                               {40, 0.02671},
                                                               {60, 0.02332}}};
  const auto asymptotic = [](Count size) { return -2 * ln_unit_ball_volume(size) / real(size * (size - 1)); };
  if (block_size >= kAsymptoticFrom) return asymptotic(block_size);
  std::size_t i = kMeasured.size() - 1;
  while (kMeasured[i].first > block_size) --i;
  const auto [from, from_slope] = kMeasured[i];
  const auto [to, to_slope] =
      i + 1 < kMeasured.size() ? kMeasured[i + 1] : std::pair{kAsymptoticFrom, asymptotic(kAsymptoticFrom)};
  return std::lerp(from_slope, to_slope, real(block_size - from) / real(to - from));
}

/// The chance that a sum of `terms` squared standard normals is at most exp(ln_bound).
double chi_squared_chance(Count terms, double ln_bound) {
  const double shape = real(terms) / 2;
  if (ln_bound > std::log(2 * (shape + 8 * std::sqrt(shape) + 32))) return 1;
  const double x = std::exp(ln_bound) / 2;
  double sum = 1;
  double term = 1;
  for (Count k = 1; term > 1e-12 * sum; ++k) {
    term *= x / (shape + real(k));
    sum += term;
  }
  return std::min(sum * std::exp(shape * (ln_bound - kLn2) - x - ln_factorial(shape)), 1.0);
}

/// The NTRU lattice, of dimension 2n, after BKZ. Its profile is a Z: vectors of length q, a slope through
/// sqrt(q) at the middle, and vectors of length 1. The first n + k of them span k dimensions of the dense
/// sublattice.
class ReducedNtru {
 public:
  ReducedNtru(const Problem& problem, Count block_size)
      : n_(static_cast<Count>(problem.dimension)),
        block_size_(block_size),
        ln_modulus_(problem.log2_modulus * kLn2),
        slope_(profile_slope(block_size)) {
    // The expected volume of a circulant key, from its eigenvalues.
    const double ln_power = std::log(real(n_) * problem.secret.variance(problem.dimension, problem.sigma));
    ln_dense_volume_ = (real(n_) * (ln_power - std::numbers::egamma) + real(n_ - 1) + kLn2) / 2;
  }

  /// The expected number of discoveries in progressive BKZ's tours with this block size.
  [[nodiscard]] double discoveries() const {
    // Past the slope the vectors have length 1, which no vector of the sublattice undercuts.
    const Range ranks{1, std::min(slope_length() + block_size_, n_)};
    const Count likeliest = minimise(ranks, ranks.low, 0, [&](Count k) {
                              return ln_deviation(k) - ln_length(n_ + k - block_size_);
                            }).at;
    double per_tour = 0;
    for (const Count direction : {1, -1})
      for (Count k = likeliest + std::min<Count>(direction, 0); k == ranks.clamp(k); k += direction) {
        const double chance = discovery_chance(k);
        if (chance < kNegligible || per_tour > kCertain) break;
        per_tour += chance;
      }
    const Count tours = n_ * n_ / (block_size_ * block_size_) + 3;
    return per_tour * real(tours);
  }

 private:
  /// The model ignores rarer events, since its many tours are not independent.
  static constexpr double kNegligible = 1e-7;
  static constexpr double kCertain = 10;

  /// From the middle to the first vector of length 1.
  [[nodiscard]] Count slope_length() const { return round_up(ln_modulus_ / (2 * slope_) - 0.5); }

  [[nodiscard]] double ln_length(Count index) const {
    return std::clamp(ln_modulus_ / 2 - slope_ * (real(index - n_) + 0.5), 0.0, ln_modulus_);
  }

  /// ln of the volume of the dense sublattice within the first n + k vectors. Each later vector divides it
  /// by its length, and by the shortening of a dual vector that is projected onto the sublattice.
  [[nodiscard]] double ln_intersection_volume(Count k) const {
    const Count slope_end = std::clamp(slope_length(), k, n_);
    const double ln_lengths = real(slope_end - k) * (ln_modulus_ - slope_ * real(k + slope_end)) / 2;
    const double ln_shortening = (ln_factorial(real(n_ - 1)) - ln_factorial(real(k - 1)) -
                                  ln_factorial(real(2 * n_ - 1)) + ln_factorial(real(n_ + k - 1))) /
                                 2;
    return ln_dense_volume_ - ln_lengths + ln_shortening;
  }

  /// ln of the deviation of a coordinate of that intersection's shortest vector.
  [[nodiscard]] double ln_deviation(Count k) const {
    return (ln_intersection_volume(k) - ln_unit_ball_volume(k)) / real(k) - std::log(real(n_ + k)) / 2;
  }

  /// That the vector is the shortest in the block that ends with it, and then in each block before, which
  /// lifts it to the front. Lifting only ever fails with small blocks.
  [[nodiscard]] double discovery_chance(Count k) const {
    const double ln_coordinate = ln_deviation(k);
    const auto fits = [&](Count coordinates, Count index) {
      return chi_squared_chance(coordinates, 2 * (ln_length(index) - ln_coordinate));
    };
    Count index = n_ + k - block_size_;
    double chance = fits(block_size_, index);
    for (double lifts = 0; lifts < 1 - kNegligible && chance >= kNegligible && index >= block_size_;) {
      index -= block_size_ - 1;
      lifts = fits(block_size_ - 1, index);
      chance *= lifts;
    }
    return chance;
  }

  Count n_;
  Count block_size_;
  double ln_modulus_;
  double slope_;
  double ln_dense_volume_;
};

/// The mean block size at which progressive BKZ makes its first discovery.
Count discovery_block_size(const Problem& problem) {
  const Range sizes{kLllBlockSize, static_cast<Count>(problem.dimension)};
  const auto discoveries = [&](Count size) { return ReducedNtru(problem, size).discoveries(); };
  Count size =
      first_passing(sizes, sizes.low, [&](Count candidate) { return discoveries(candidate) > 1e-4; });
  double mean = real(size);
  double undiscovered = 1;
  for (; size <= sizes.high; ++size) {
    undiscovered *= std::exp(-discoveries(size));
    if (undiscovered < 1e-3) return std::llround(mean);
    mean += undiscovered;
  }
  return std::llround(mean + undiscovered * real(sizes.high - 1));
}

}  // namespace
}  // namespace modern

double ntru_fatigue_log2_modulus(std::size_t dimension) {
  return std::log2(0.004) + 2.484 * std::log2(static_cast<double>(dimension));
}

Attack ntru_dense_sublattice_attack(const Problem& problem, CostModel model) {
  const modern::Count block_size = modern::discovery_block_size(problem);
  const std::size_t dimension = 2 * problem.dimension;
  return {"ntru_dense_sublattice",
          modern::Bkz(model, block_size).bits(static_cast<modern::Count>(dimension)),
          static_cast<std::size_t>(block_size),
          {{"lattice_dimension", dimension}}};
}

}  // namespace hetool::security
