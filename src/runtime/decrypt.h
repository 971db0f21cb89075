#pragma once

#include <optional>

#include "drivers/scheme.h"
#include "table/table.h"

namespace hetool::runtime {

struct Decrypted : drivers::Decoder::Findings {
  Table table;
  /// Why the table may be wrong; nothing if it is right.
  std::optional<Error> doubt;
};

/// Verifies and decrypts every chunk. A doubt is refused, unless `options` are unchecked.
[[nodiscard]] Decrypted decrypt_table(const format::ContainerReader& key, const format::ContainerReader& file,
                                      const engine::Options& options);

}  // namespace hetool::runtime
