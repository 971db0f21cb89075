#pragma once

#include <span>

#include "base/word.h"

namespace hetool::ring {

/// Takes a padded ring's products back to the ring, modulo one prime. No value steers a branch or an address.
class Reducer {
 public:
  Reducer() = default;
  Reducer(const Reducer&) = delete;
  Reducer& operator=(const Reducer&) = delete;
  virtual ~Reducer() = default;

  /// `product` has the N words of a PaddedTransform, and is overwritten: it is the only working space.
  /// `out` takes the n canonical coefficients.
  virtual void reduce(std::span<Word> product, std::span<Word> out) const = 0;
};

}  // namespace hetool::ring
