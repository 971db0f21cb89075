#pragma once

#include <cstdint>
#include <vector>

#include "rns/basis.h"
#include "table/encoding.h"
#include "table/numbers/real.h"

namespace hetool {
inline namespace params {

/// What is public about a column of ciphertexts. The container needs only `limbs`, `parts` and `seeded`;
/// scales and noise are the scheme's to understand.
struct StoredColumn {
  ColumnSpec spec;
  /// Any subset of the chain.
  rns::Basis limbs;
  std::uint8_t parts = 2;
  /// The second half of the parts is stored as its seed.
  bool seeded = false;
  /// One for each wire, where the scheme has scales.
  std::vector<Real> scales;
  std::vector<double> noise;
  Encoding encoding;
  /// As in language::OutputColumn.
  std::uint8_t guard = 0;
  /// Its noise hides the inputs that it was computed from.
  bool is_flooded = false;
};

}  // namespace params
}  // namespace hetool
