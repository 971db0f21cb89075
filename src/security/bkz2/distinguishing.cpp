#include "security/bkz2/distinguishing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "security/bkz2/reduction.h"

namespace hetool::security::bkz2 {
namespace {

/// The best lattice has about twice the problem's dimension, and more only if the errors are very wide.
constexpr double kMaxExtraRowsPerDimension = 64;
constexpr int kGridSteps = 20;
constexpr int kGridRefinements = 4;

struct Bound {
  double log2_modulus = std::numeric_limits<double>::infinity();
  std::size_t lattice_dimension = 0;
};

/// Equation 2, given log2 of the root Hermite factor for each lattice dimension m.
template <typename Log2Factor>
Bound least_bound(std::size_t dimension, double sigma, double bits, const Log2Factor& log2_factor) {
  const double alpha = std::sqrt(bits * std::numbers::ln2 / std::numbers::pi);
  const double log2_margin = std::log2(sigma / alpha);

  // Whole block sizes give the curve shallow dips, so this narrows a grid over ln(m - n) and does not bisect.
  Bound best;
  double low = 0;
  double high = std::log(kMaxExtraRowsPerDimension * static_cast<double>(dimension));
  for (int refinement = 0; refinement < kGridRefinements; ++refinement) {
    const double spacing = (high - low) / kGridSteps;
    std::size_t previous = 0;
    for (int step = 0; step <= kGridSteps; ++step) {
      const double extra_rows = std::round(std::exp(low + step * spacing));
      const std::size_t rows = dimension + static_cast<std::size_t>(extra_rows);
      if (std::exchange(previous, rows) == rows) continue;
      const auto m = static_cast<double>(rows);
      const double log2_modulus = m * (m * log2_factor(rows) + log2_margin) / extra_rows;
      if (log2_modulus < best.log2_modulus) best = {log2_modulus, rows};
    }
    const double centre = std::log(static_cast<double>(best.lattice_dimension - dimension));
    low = std::max(centre - spacing, 0.0);
    high = centre + spacing;
  }
  return best;
}

Bound bkz_bound(std::size_t dimension, double sigma, double bits) {
  return least_bound(dimension, sigma, bits, [bits](std::size_t rows) {
    return best_reduction(rows, bits).log2_root_hermite_factor;
  });
}

}  // namespace

double log2_modulus_bound(std::size_t dimension, double sigma, double bits) {
  return bkz_bound(dimension, sigma, bits).log2_modulus;
}

double lindner_peikert_log2_modulus_bound(std::size_t dimension, double sigma, double bits) {
  return least_bound(dimension, sigma, bits, [bits](std::size_t) { return 1.8 / (bits + 110); }).log2_modulus;
}

Attack distinguishing_attack(const Problem& problem) {
  // In tenths of a bit. `winner` is the attack at `broken`.
  double safe = 0;
  double broken = 1280;
  Bound winner;
  const auto holds = [&](double tenths) {
    const Bound bound = bkz_bound(problem.dimension, problem.sigma, tenths / 10);
    const bool within = problem.log2_modulus <= bound.log2_modulus;
    if (!within || tenths == 10 * kMaxBits) winner = bound;
    return within;
  };
  while (safe < broken && holds(broken)) {
    safe = broken;
    broken = std::min(2 * broken, 10 * kMaxBits);
  }
  while (safe + 1 < broken) {
    const double middle = std::floor((safe + broken) / 2);
    (holds(middle) ? safe : broken) = middle;
  }
  return {"distinguishing",
          safe / 10,
          best_reduction(winner.lattice_dimension, broken / 10).block_size,
          {{"lattice_dimension", winner.lattice_dimension}}};
}

}  // namespace hetool::security::bkz2
