#pragma once

#include "runtime/common.h"
#include "table/table.h"

namespace hetool::runtime {

struct Decrypted {
  Table table;
  /// The least of any ciphertext.
  double measured_budget_bits = 0;
  /// Why the table may be wrong; nothing if it is right.
  std::optional<Error> doubt;
  /// The columns of reals that have fewer than three significant digits.
  std::vector<std::string> coarse;
};

[[nodiscard]] Error doubt_about(const io::ContainerReader& file, const std::string& problem);

/// Puts one wire of a row that was blank into its column.
void store_wire(Column& column, const Encoding& encoding, std::size_t wire, std::size_t row,
                DoubleWord value);

/// Verifies and decrypts every chunk. A doubt is refused, unless `options` are unchecked.
[[nodiscard]] Decrypted decrypt_table(const io::ContainerReader& key, const io::ContainerReader& file,
                                      const Options& options);

}  // namespace hetool::runtime
