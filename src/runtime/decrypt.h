#pragma once

#include <optional>

#include "drivers/scheme.h"
#include "table/table.h"

namespace hetool::runtime {

struct Decrypted : drivers::Decoder::Findings {
  Table table;
  /// Why the table may be wrong; nothing if it is right.
  std::optional<Error> doubt;
  /// If a job has more rounds to come, the table is its next state.
  std::size_t rounds_left = 0;
};

/// Takes the first rows of an answer, which the table that is returned then lacks.
using RowSink = std::function<void(const Table&)>;

/// Verifies and decrypts every chunk, and finishes a query. A doubt is refused, unless `options` are
/// unchecked.
[[nodiscard]] Decrypted decrypt_table(const format::ContainerReader& key, const format::ContainerReader& file,
                                      const engine::Options& options, const RowSink& early_rows = {});

}  // namespace hetool::runtime
