#pragma once

#include "security/modern/attacks.h"

namespace hetool::security::modern {

/// How the dual hybrid splits the secret. The coordinates that are left over go into the lattice.
struct DualSplit {
  /// These are enumerated, likeliest first.
  Count guessed_coordinates = 0;
  /// These are found modulo `fft_modulus`, all at once.
  Count fft_coordinates = 0;
  Count fft_modulus = 2;
};

/// Prices the runs that `dual_hybrid` searches among, by the analysis of MATZOV (2022) with as many samples
/// as the secret has coefficients.
class DualCost {
 public:
  DualCost(const Problem& problem, CostModel model);

  [[nodiscard]] Count lattice_dimension(const DualSplit& split) const {
    return 2 * dimension_ - split.guessed_coordinates - split.fft_coordinates;
  }
  /// The cost of the guesses and their transforms alone, whatever the block size.
  [[nodiscard]] double floor_bits(const DualSplit& split) const;
  [[nodiscard]] double bits(const DualSplit& split, Count block_size) const;

 private:
  [[nodiscard]] double enumeration_bits(const DualSplit& split) const;

  CostModel model_;
  Count dimension_;
  double deviation_;
  /// ln of the errors' and the secret's standard deviations, the first over q.
  double ln_relative_error_;
  double ln_deviation_;
  /// The entropy of one coefficient of the secret, in bits.
  double entropy_;
  /// Enumerating k coordinates takes 2^(base + k per_coordinate) guesses.
  double enumeration_base_;
  double enumeration_per_coordinate_;
};

}  // namespace hetool::security::modern
