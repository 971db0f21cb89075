#pragma once

#include <algorithm>
#include <vector>

#include "schemes/ckks/context.h"
#include "table/numbers/real.h"

/// What is publicly known of the ciphertexts of CKKS.
namespace hetool::ckks {

/// Bounds on how far a slot is from its exact value, which lies in [-1, 1].
struct Deviation {
  /// Noise that is independent from slot to slot, and so partly cancels in a mean; and all other noise.
  double random = 0;
  double systematic = 0;
  /// What depends on the values alone, and so says nothing of the key.
  double approximation = 0;
  /// The noise in a masked value's slots that hold no row, which is independent too.
  double spill = 0;
  /// A flood that a result has had. It is independent from slot to slot, and says nothing of the key.
  double flood = 0;

  [[nodiscard]] double noise() const { return random + systematic; }
  [[nodiscard]] double total() const { return noise() + approximation + flood; }

  [[nodiscard]] Deviation operator+(const Deviation& other) const {
    return {random + other.random, systematic + other.systematic, approximation + other.approximation,
            spill + other.spill, flood + other.flood};
  }
  [[nodiscard]] Deviation operator*(double factor) const {
    return {random * factor, systematic * factor, approximation * factor, spill * factor, flood * factor};
  }
  /// One that holds for either.
  [[nodiscard]] Deviation max(const Deviation& other) const {
    return {std::max(random, other.random), std::max(systematic, other.systematic),
            std::max(approximation, other.approximation), std::max(spill, other.spill),
            std::max(flood, other.flood)};
  }
};

/// What is public about a ciphertext.
struct Estimate {
  std::size_t level = 0;
  Real scale = 1;
  Deviation deviation;
};

/// For each wire of a column, or for each of its cells. All have one level.
using ColumnEstimate = std::vector<Estimate>;

}  // namespace hetool::ckks
