#pragma once

#include <optional>

#include "drivers/scheme.h"
#include "language/finish/finishing.h"
#include "table/table.h"

namespace hetool::runtime {

struct Decrypted : drivers::Decoder::Findings {
  Table table;
  /// Why the table may be wrong; nothing if it is right.
  std::optional<Error> doubt;
  /// The job has more rounds to come. The table is then its next state, with this memo.
  bool is_state = false;
  language::Memo memo;
  /// A fit cannot know.
  std::optional<std::size_t> rounds_left;
};

/// Takes the first rows of an answer, which the table that is returned then lacks.
using RowSink = std::function<void(const Table&)>;

/// Verifies and decrypts every chunk, and finishes a query. A doubt is refused, unless `options` are
/// unchecked.
[[nodiscard]] Decrypted decrypt_table(const format::ContainerReader& key, const format::ContainerReader& file,
                                      const engine::Options& options, const RowSink& early_rows = {});

}  // namespace hetool::runtime
