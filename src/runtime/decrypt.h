#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/options.h"
#include "format/container.h"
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

/// Verifies and decrypts every chunk. A doubt is refused, unless `options` are unchecked.
[[nodiscard]] Decrypted decrypt_table(const format::ContainerReader& key, const format::ContainerReader& file,
                                      const engine::Options& options);

}  // namespace hetool::runtime
