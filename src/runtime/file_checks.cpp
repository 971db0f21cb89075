#include "runtime/file_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/registry.h"
#include "security/guidelines.h"

namespace hetool::runtime {
namespace {

const char* hint_for(format::FileKind misplaced) {
  switch (misplaced) {
    case format::FileKind::secret_key:
    case format::FileKind::upload_key:
      return "keep this key to yourself: whoever evaluates needs only eval.key";
    case format::FileKind::share_key:
      return "keep this share to yourself: approve --share makes a part with it, and decrypt --part opens a "
             "result";
    case format::FileKind::round_1:
    case format::FileKind::round_2:
      return "keygen --party takes the files of round 1, and combine those of both rounds";
    case format::FileKind::part:
      return "a part goes to decrypt --part, beside its result";
    case format::FileKind::shard:
      return "first join all the shards of its job, and only those, with hetool merge";
    case format::FileKind::upload:
      return "an upload is an input of eval, which makes an ordinary encrypted table of it";
    default:
      return "keygen writes public.key for encrypt, eval.key for eval and secret.key for decrypt";
  }
}

void require_sound(const format::ContainerReader& table) {
  const format::Header& header = table.header();
  for (const StoredColumn& column : header.columns)
    if (header.kind != format::FileKind::upload &&
        !drivers::scheme_of(header.parameters).is_sound(header.parameters, column))
      format::fail_damaged(table.name(), fmt::format("column \"{}\" does not hold ciphertexts of its scheme",
                                                     column.spec.name));
}

}  // namespace

void require_kind(const format::ContainerReader& file, const std::vector<format::FileKind>& kinds,
                  std::string_view role) {
  const format::FileKind found = file.header().kind;
  if (std::ranges::count(kinds, found) > 0) return;
  std::string expected;
  for (const format::FileKind kind : kinds)
    expected += fmt::format("{}{}", expected.empty() ? "" : " or ", format::kind_phrase(kind));
  throw Error(
      ExitCode::bad_input,
      fmt::format("{}: {} takes {}, but this is {}", file.name(), role, expected, format::kind_phrase(found)),
      hint_for(found));
}

void require_usable(const format::ContainerReader& table, const format::ContainerReader& key,
                    const engine::Options& options) {
  const format::Header& made = table.header();
  if (made.parameters.crypto() != key.header().parameters.crypto())
    throw Error(ExitCode::mismatch,
                fmt::format("{} was made with other parameters than {}", table.name(), key.name()),
                "use the keys that it was encrypted with; hetool inspect shows each file's key id");
  if (made.key_id != key.header().key_id)
    throw Error(ExitCode::mismatch,
                fmt::format("{} was encrypted under the key {}, but {} belongs to the key {}", table.name(),
                            to_hex(made.key_id), key.name(), to_hex(key.header().key_id)),
                "use the keys that it was encrypted with, or encrypt it again");
  if (made.unchecked && !options.unchecked)
    throw Error(ExitCode::wrong_result, table.name() + " was computed with --unchecked, so it may be wrong",
                "pass --unchecked to use it anyway");
  require_sound(table);
}

double predicted_budget_bits(const format::ContainerReader& table) {
  require_sound(table);
  return drivers::budget_bits(drivers::scheme_of(table.header().parameters), table.header());
}

void require_unguarded(const format::ContainerReader& table) {
  if (!table.header().finish.empty())
    throw Error(ExitCode::bad_input,
                table.name() + " is the answer to a query, which only decrypt can finish",
                "ask one query of all the tables, or decrypt it and encrypt it again");
  if (std::ranges::any_of(table.header().columns,
                          [](const StoredColumn& column) { return column.guard != 0; }))
    throw Error(ExitCode::bad_input,
                table.name() + " is a model whose training is checked only when it is decrypted",
                "decrypt it, and then encrypt it again or give it with --public");
}

std::optional<std::string> weakness_of(const format::ContainerReader& key) {
  if (const Parameters& parameters = key.header().parameters; parameters.facts().is_ntru)
    return fmt::format("{}: this key is for {}, which is broken", key.name(), parameters.crypto().scheme);
  if (key.header().parameters.security_bits() >= security::kRequiredBits) return std::nullopt;
  return fmt::format("{}: this key has less than {} bits of security", key.name(), security::kRequiredBits);
}

}  // namespace hetool::runtime
