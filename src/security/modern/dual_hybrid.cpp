#include "security/modern/dual_hybrid.h"

#include "security/modern/embedding.h"
#include "security/modern/reduction.h"
#include "security/modern/search.h"

namespace hetool::security::modern {
namespace {

/// The gates in a 32-bit multiplication, and in the four additions that enter a vector into the table.
constexpr double kMultiplicationGates = 32 * 32;
constexpr double kTableEntryGates = 4 * 5 * 32;

/// Coordinates are split off ten at a time, as the lattice estimator does it. The steps grow with block
/// sizes past kFineBlockSize, far beyond any security level, to keep their number bounded.
constexpr Count kSplitStep = 10;
constexpr Count kFineBlockSize = 2048;

constexpr Count kDualReach = 4;

double transform_bits(const DualSplit& split) {
  if (split.fft_coordinates == 0) return 0;
  const double coordinates = real(split.fft_coordinates);
  return std::log2(kMultiplicationGates * coordinates) +
         (coordinates + 1) * std::log2(real(split.fft_modulus));
}

struct DualRun {
  double bits = kNever;
  Count block_size = 0;
  DualSplit split;
};

/// Tries every split whose guessing alone costs less than the best so far.
DualRun cheapest_with_modulus(const DualCost& cost, Count dimension, Count fft_modulus,
                              Count usvp_block_size) {
  const Count step = kSplitStep * (1 + usvp_block_size / kFineBlockSize);
  DualRun best;
  for (Count guessed = 0; guessed < dimension; guessed += step) {
    Count hint = usvp_block_size;
    for (DualSplit split{guessed, 0, fft_modulus}; guessed + split.fft_coordinates < dimension;
         split.fft_coordinates += step) {
      if (cost.floor_bits(split) >= best.bits) break;
      const Minimum found = minimise({kMinBlockSize, cost.lattice_dimension(split)}, hint, kDualReach,
                                     [&](Count block_size) { return cost.bits(split, block_size); });
      hint = found.at;
      if (found.bits < best.bits) best = {found.bits, found.at, split};
    }
    if (cost.floor_bits({guessed, 0, fft_modulus}) >= best.bits || best.bits == kNever) break;
  }
  return best;
}

}  // namespace

DualCost::DualCost(const Problem& problem, CostModel model)
    : model_(model),
      dimension_(static_cast<Count>(problem.dimension)),
      deviation_(normal_form_deviation(problem)),
      ln_relative_error_(std::log(problem.sigma) - problem.log2_modulus * kLn2),
      ln_deviation_(std::log(deviation_)) {
  // Every secret is taken for a discrete Gaussian of its variance; the terms in `width` correct for narrow
  // ones.
  const double variance = deviation_ * deviation_;
  const double width = kPi * kPi * variance;
  entropy_ = std::log2(std::sqrt(kTwoPiE * variance) / std::tanh(width));
  enumeration_base_ = -std::log2(-std::expm1(-1 / (2 * variance)));
  enumeration_per_coordinate_ =
      entropy_ + 1 + (8 * width * std::exp(-2 * width) * std::tanh(width) - 0.5) / kLn2;
}

double DualCost::enumeration_bits(const DualSplit& split) const {
  return enumeration_base_ + real(split.guessed_coordinates) * enumeration_per_coordinate_;
}

double DualCost::floor_bits(const DualSplit& split) const {
  return enumeration_bits(split) + transform_bits(split);
}

double DualCost::bits(const DualSplit& split, Count block_size) const {
  const double rank = real(lattice_dimension(split));
  const double samples = real(dimension_);
  const double size = real(block_size);
  // The deviation of a dual vector's product with the errors and the secret, as a fraction of q.
  const double ln_noise = (samples * ln_relative_error_ + (rank - samples) * ln_deviation_) / rank +
                          std::log(4.0 / 3 * size / kTwoPiE) / 2 +
                          (rank - size) * ln_root_hermite(block_size);
  const double transformed = real(split.fft_coordinates);
  const double rounding = kPi * deviation_ / real(split.fft_modulus);
  const double ln_inverse_advantage =
      4 * kPi * kPi * std::exp(2 * ln_noise) + transformed / 3 * rounding * rounding;
  const double candidates =
      real(split.guessed_coordinates) * entropy_ + transformed * std::log(real(split.fft_modulus)) + kLn2;
  // log2 of the number of dual vectors that tell the right guess from all the wrong ones.
  const double vectors = ln_inverse_advantage / kLn2 + std::log2(candidates);
  const double test_bits = add_bits(transform_bits(split), std::log2(kTableEntryGates) + vectors);
  return add_bits(Bkz(model_, block_size).short_vectors_bits(lattice_dimension(split), vectors),
                  enumeration_bits(split) + test_bits);
}

std::optional<Attack> dual_hybrid(const Problem& problem, CostModel model, Count usvp_block_size) {
  const DualCost cost(problem, model);
  const auto dimension = static_cast<Count>(problem.dimension);
  DualRun best = cheapest_with_modulus(cost, dimension, 2, usvp_block_size);
  // The FFT's modulus grows for as long as that helps.
  for (Count modulus = 3; std::log2(real(modulus)) < problem.log2_modulus; ++modulus) {
    const DualRun run = cheapest_with_modulus(cost, dimension, modulus, usvp_block_size);
    if (run.bits >= best.bits) break;
    best = run;
  }
  if (best.bits == kNever) return std::nullopt;
  return Attack{"dual_hybrid",
                best.bits,
                static_cast<std::size_t>(best.block_size),
                {{"lattice_dimension", cost.lattice_dimension(best.split)},
                 {"guessed_coordinates", best.split.guessed_coordinates},
                 {"fft_coordinates", best.split.fft_coordinates},
                 {"fft_modulus", best.split.fft_modulus}}};
}

}  // namespace hetool::security::modern
