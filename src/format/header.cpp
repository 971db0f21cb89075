#include "format/header.h"

#include <fmt/format.h>

#include "base/random.h"

namespace hetool::format {

std::size_t first_bit_of(const Header& header, std::size_t column) {
  std::size_t bits = 0;
  for (const StoredColumn& earlier : std::span(header.columns).first(column)) bits += earlier.spec.type.bits;
  return bits;
}

std::size_t Header::row_bits() const { return first_bit_of(*this, columns.size()); }

std::string_view kind_name(FileKind kind) {
  constexpr std::array<std::string_view, kFileKinds> kNames{
      "secret_key", "public_key", "eval_key", "table",   "shard", "upload",
      "upload_key", "share_key",  "round_1",  "round_2", "part"};
  return kNames.at(static_cast<std::size_t>(kind) - 1);
}

std::string_view kind_phrase(FileKind kind) {
  constexpr std::array<std::string_view, kFileKinds> kPhrases{
      "a secret key",  "a public key",     "an evaluation key", "an encrypted table", "a shard", "an upload",
      "an upload key", "a share of a key", "a file of round 1", "a file of round 2",  "a part"};
  return kPhrases.at(static_cast<std::size_t>(kind) - 1);
}

void fail_damaged(const std::string& origin, const std::string& problem) {
  throw Error(ExitCode::bad_input, fmt::format("{}: the file is damaged: {}", origin, problem),
              "copy or make it again");
}

Header key_header(FileKind kind, const Parameters& parameters, const KeyId& key_id) {
  Header header{kind, parameters, key_id, public_seed()};
  if (kind == FileKind::eval_key) header.keys = parameters.key_purposes();
  return header;
}

}  // namespace hetool::format
