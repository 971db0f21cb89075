#pragma once

#include "circuit/table.h"
#include "runtime/common.h"

namespace hetool::runtime {

struct Decrypted {
  Table table;
  /// The least of any ciphertext.
  double measured_budget_bits = 0;
  /// Why the table may be wrong; empty if it is right.
  std::string doubt;
};

/// Verifies and decrypts every chunk. A doubt is refused, unless `options` are unchecked.
[[nodiscard]] Decrypted decrypt_table(const io::ContainerReader& key, const io::ContainerReader& file,
                                      const Options& options);

}  // namespace hetool::runtime
