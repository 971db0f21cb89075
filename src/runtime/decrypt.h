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

/// What opens one table: a secret key, or the parts of a quorum.
struct Opener {
  rns::SmallPoly secret;
  /// Others may see what it opens.
  bool shares = true;
  /// In a job of several rounds, these lock the memo of this round and that of the next.
  SecretVector<std::uint8_t> memo_secret;
  SecretVector<std::uint8_t> next_memo_secret;
  /// Those that are held while a ciphertext is read.
  std::size_t further_polynomials = 0;
};

/// Refuses a file that is no table of this secret key.
[[nodiscard]] Opener open_with_key(const format::ContainerReader& key, const format::ContainerReader& file,
                                   const engine::Options& options);

/// Verifies and decrypts every chunk, and finishes a query. A doubt is refused, unless `options` are
/// unchecked.
[[nodiscard]] Decrypted decrypt_table(const Opener& opener, const format::ContainerReader& file,
                                      const engine::Options& options, const RowSink& early_rows = {});
[[nodiscard]] inline Decrypted decrypt_table(const format::ContainerReader& key,
                                             const format::ContainerReader& file,
                                             const engine::Options& options) {
  return decrypt_table(open_with_key(key, file, options), file, options);
}

}  // namespace hetool::runtime
