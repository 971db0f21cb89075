#pragma once

#include "circuit/real/real.h"
#include "io/descriptor.h"
#include "io/row_layout.h"
#include "plan/parameters.h"

namespace hetool::io {

/// Stored in files.
enum class FileKind : std::uint32_t { secret_key = 1, public_key = 2, eval_key = 3, table = 4 };

/// As in JSON reports, and as in a sentence.
[[nodiscard]] std::string_view kind_name(FileKind kind);
[[nodiscard]] std::string_view kind_phrase(FileKind kind);

using KeyId = std::array<std::uint8_t, 16>;

/// What all the ciphertexts of a column share. The container needs only `limbs`, `parts` and `seeded`; the
/// rest is the scheme's to understand.
struct StoredColumn {
  ColumnSpec spec;
  /// Any subset of the chain.
  rns::Basis limbs;
  std::uint8_t parts = 2;
  /// The second half of the parts is stored as its seed.
  bool seeded = false;
  /// For each wire, where the scheme has scales.
  std::vector<Real> scales;
  std::vector<double> noise;
  Encoding encoding;
  /// As in program::OutputColumn.
  std::uint8_t guard = 0;
};

struct Header {
  FileKind kind;
  Parameters parameters;
  /// Drawn at random with the keys.
  KeyId key_id{};
  /// Differs between files with different contents, so that a chunk of one is refused in another.
  Digest content_id{};

  RowLayout row_layout;
  bool rows_skipped = false;
  /// Some step went ahead under --unchecked.
  bool unchecked = false;
  std::vector<StoredColumn> columns;
  /// Of a table that was stacked: the content ids of its parts, so that none is stacked twice.
  std::vector<Digest> stacked;

  [[nodiscard]] std::uint64_t rows() const { return row_layout.rows(); }
  [[nodiscard]] std::size_t batches() const { return row_layout.batches(); }
};

/// Everything but the kind, in cereal's portable binary archive.
[[nodiscard]] std::string encode_header(const Header& header);
/// Checks every length and field before it is used.
[[nodiscard]] Header decode_header(FileKind kind, const std::string& bytes, const std::string& origin);

/// Throws: the file is damaged in this way.
[[noreturn]] void fail_damaged(const std::string& origin, const std::string& problem);

}  // namespace hetool::io
