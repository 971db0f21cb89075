#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/passphrase.h"
#include "format/row_layout.h"
#include "params/parameters.h"

namespace hetool::format {

/// Stored in files.
enum class FileKind : std::uint32_t {
  secret_key = 1,
  public_key = 2,
  eval_key = 3,
  table = 4,
  shard = 5,
  upload = 6,
  upload_key = 7,
  share_key = 8,
  round_1 = 9,
  round_2 = 10,
  part = 11
};
constexpr std::uint32_t kFileKinds = 11;

[[nodiscard]] constexpr bool has_rows(FileKind kind) {
  return (kind >= FileKind::table && kind <= FileKind::upload) || kind == FileKind::part;
}
[[nodiscard]] constexpr bool is_secret(FileKind kind) {
  return kind == FileKind::secret_key || kind == FileKind::upload_key || kind == FileKind::share_key;
}
[[nodiscard]] constexpr bool is_of_one_party(FileKind kind) { return kind >= FileKind::share_key; }

/// As in JSON reports, and as in a sentence.
[[nodiscard]] std::string_view kind_name(FileKind kind);
[[nodiscard]] std::string_view kind_phrase(FileKind kind);

using KeyId = std::array<std::uint8_t, 16>;

constexpr std::size_t kMaxShards = std::size_t{1} << 16;

/// From `first` to before `last`.
struct BatchRange {
  std::size_t first = 0;
  std::size_t last = 0;

  [[nodiscard]] std::size_t size() const { return last - first; }
};

/// One process's part of an evaluation. All else in its header is that of the whole result.
struct Shard {
  /// From 0.
  std::uint64_t index = 0;
  std::uint64_t count = 1;
  /// The batches of the evaluation's inputs.
  std::uint64_t input_batches = 0;
  /// It holds a term of each row of a summary, and not some of the rows.
  bool adds_up = false;

  /// The batches of the inputs that it covers. The first shard always has one.
  [[nodiscard]] BatchRange batches() const {
    return {divide_rounding_up(index * input_batches, count),
            divide_rounding_up((index + 1) * input_batches, count)};
  }
};

/// Where an upload, or its key, stands in counter mode.
struct Counter {
  /// Those that its key had encrypted before an upload; or that an upload key has so far.
  Word blocks = 0;
  /// The counter of an upload's first block, of which the cipher takes as many low bits as a block has.
  DoubleWord start = 0;
};

/// Where the rows of a table come from, so that none is stacked twice.
struct Origins {
  /// The content ids of the tables that were encrypted. With none, the table is its own origin.
  std::vector<Digest> rows;
  /// Those of tables of one row that went into a single row together. Each may have been a constant.
  std::vector<Digest> rows_or_constants;
};

/// How a table's wires lie under the plaintext primes.
struct Primes {
  /// A result may need only the first few; 0 stands for all.
  std::uint8_t count = 0;
  /// One ciphertext, modulo the product of all, serves each.
  bool are_shared = false;

  bool operator==(const Primes&) const = default;
};

/// The place of a result or a state in a job of several rounds.
struct Round {
  /// Depends on the query and its tables.
  Digest job{};
  /// From 0. A state has that of the round that reads it.
  std::uint64_t number = 0;
  /// What the key's holder has sealed in a state for the next round. Its result hands that back.
  std::string memo;
};

/// What a party tells the others, beside its polynomials.
struct Member {
  Digest exchange_key{};
  /// From round 2: the seeds of the pieces that it drew, each for each of its other holders.
  std::string sealed_pieces;
};

/// The place of a file under a joint key.
struct Joint {
  /// Who wrote it; 0 in eval.key.
  std::uint64_t party = 0;
  /// The digest of what it answers. That is the parameters at first, then round 1, and for a part its result.
  Digest subject{};
  /// Its party in a round's file, and all in eval.key.
  std::vector<Member> members;
  /// In a part of a job with rounds, for each of its pieces: a term of the key to this round's memo, and of
  /// that to the next.
  std::vector<Digest> memo_terms;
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
  Origins origins;
  /// Each is only for its kinds of file.
  std::vector<KeyPurpose> keys;
  Shard shard;
  Counter counter;
  /// Set if a passphrase protects a secret file.
  std::optional<KeyDerivation> protection;
  Primes primes;
  /// What `decrypt` has to compute from the columns, as language::Finish writes it; or empty.
  std::string finish;
  std::optional<Round> round;
  std::optional<Joint> joint;
  /// The batches whose wires share ciphertexts, rising. See folding.h.
  std::vector<std::uint64_t> folded;

  /// Those that a table's values are known modulo.
  [[nodiscard]] std::size_t plain_primes() const {
    return primes.count > 0 ? primes.count : parameters.plain_primes();
  }
  [[nodiscard]] std::uint64_t rows() const { return row_layout.rows(); }
  [[nodiscard]] std::size_t batches() const { return row_layout.batches(); }
  [[nodiscard]] std::size_t row_bits() const;
};

/// The position of a column within a row.
[[nodiscard]] std::size_t first_bit_of(const Header& header, std::size_t column);

/// The header of a new key.
[[nodiscard]] Header key_header(FileKind kind, const Parameters& parameters, const KeyId& key_id = {});

/// As a header has them.
[[nodiscard]] std::string encode_parameters(const Parameters& parameters);
/// Everything but the version and the kind, in cereal's portable binary archive.
[[nodiscard]] std::string encode_header(const Header& header);
/// Checks every length and field before it is used.
[[nodiscard]] Header decode_header(std::uint32_t version, FileKind kind, const std::string& bytes,
                                   const std::string& origin);

/// Throws: the file is damaged in this way.
[[noreturn]] void fail_damaged(const std::string& origin, const std::string& problem);

}  // namespace hetool::format
