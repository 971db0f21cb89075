#pragma once

#include <memory>
#include <vector>

#include "format/folding.h"
#include "ring/slots.h"
#include "table/clear_input.h"

namespace hetool::exact {

/// Between the rows of a column and the plaintexts of its wires. No value steers a branch or an address.
class Packing {
 public:
  Packing(const Parameters& parameters, const kernels::Backend& backend);

  /// The slots of the plaintext prime at this position.
  [[nodiscard]] const ring::Slots& slots(std::size_t modulus) const { return *slots_[modulus]; }
  [[nodiscard]] const Parameters& parameters() const { return *parameters_; }

  /// One wire or packed word of the rows of a batch, under the plaintext modulus at `plain_prime`. Slots past
  /// the last row hold its padding.
  [[nodiscard]] ring::Slots::Values wire_values(const ClearInput& batch, Form form, std::size_t wire,
                                                std::size_t plain_prime) const;

  /// The plaintext of slots of a fresh table, less the factors that its readers bring: those of the other
  /// plaintext primes, and that of unfolding.
  [[nodiscard]] rns::SmallPoly encode(ring::Slots::Values values, std::size_t plain_prime,
                                      format::Lane lane) const;
  /// The slots of one lane of what has been decrypted.
  [[nodiscard]] ring::Slots::Decoded decode(const rns::SmallPoly& plaintext, std::size_t plain_prime,
                                            format::Lane lane) const;

  struct Joined {
    /// Modulo 2^128.
    SecretVector<DoubleWord> values;
    bool in_range = false;
  };
  /// The values of a wire in the first `rows` slots, from their residues under each plaintext modulus.
  [[nodiscard]] Joined join(const std::vector<ring::Slots::Values>& residues, const Range& range,
                            std::size_t rows) const;

 private:
  const Parameters* parameters_;
  std::vector<std::unique_ptr<ring::Slots>> slots_;
};

}  // namespace hetool::exact
