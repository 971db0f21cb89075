#pragma once

#include <memory>

#include "circuit/clear.h"
#include "plan/parameters.h"
#include "ring/slots.h"

namespace hetool::runtime {

/// Between the rows of a column and the plaintexts of its planes. No value steers a branch or an address.
class Packing {
 public:
  Packing(const Parameters& parameters, const kernels::Backend& backend);

  /// Of the plaintext modulus at this position.
  [[nodiscard]] const ring::Slots& slots(std::size_t modulus) const { return *slots_[modulus]; }
  /// The position of a plane's plaintext modulus.
  [[nodiscard]] std::size_t modulus_of(std::size_t plane) const {
    return parameters_->is_bit_sliced() ? 0 : plane;
  }

  /// Slots past the last row hold zero. One row fills them all.
  [[nodiscard]] rns::SmallPoly encode(const ClearInput& input, std::size_t batch, std::size_t plane) const;

  struct Joined {
    /// Modulo 2^128.
    SecretVector<DoubleWord> values;
    bool in_range = false;
  };
  /// The first `rows` whole values, from their slots under each plaintext modulus.
  [[nodiscard]] Joined join(const std::vector<ring::Slots::Values>& residues, const Range& range,
                            std::size_t rows) const;

 private:
  const Parameters* parameters_;
  std::vector<std::unique_ptr<ring::Slots>> slots_;
};

/// Why these parameters cannot tell all the values of a range apart, as the end of a sentence; or nothing.
[[nodiscard]] std::optional<std::string> overflow_of(const Range& range, const Parameters& parameters);
/// How to make parameters that can.
[[nodiscard]] std::string overflow_hint(const Range& range);

}  // namespace hetool::runtime
