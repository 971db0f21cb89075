#include "runtime/common.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "base/parallel.h"
#include "drivers/ckks/run/stored.h"
#include "security/guidelines.h"

namespace hetool::runtime {
namespace {

const char* hint_for(io::FileKind misplaced) {
  switch (misplaced) {
    case io::FileKind::secret_key:
    case io::FileKind::upload_key:
      return "keep this key to yourself: whoever evaluates needs only eval.key";
    case io::FileKind::shard:
      return "first join all the shards of its job, and only those, with hetool merge";
    case io::FileKind::upload:
      return "an upload is an input of eval, which makes an ordinary encrypted table of it";
    default:
      return "keygen writes public.key for encrypt, eval.key for eval and secret.key for decrypt";
  }
}

}  // namespace

void require_kind(const io::ContainerReader& file, const std::vector<io::FileKind>& kinds,
                  std::string_view role) {
  const io::FileKind found = file.header().kind;
  if (std::ranges::count(kinds, found) > 0) return;
  std::string expected;
  for (const io::FileKind kind : kinds)
    expected += fmt::format("{}{}", expected.empty() ? "" : " or ", io::kind_phrase(kind));
  throw Error(
      ExitCode::bad_input,
      fmt::format("{}: {} takes {}, but this is {}", file.name(), role, expected, io::kind_phrase(found)),
      hint_for(found));
}

void require_usable(const io::ContainerReader& table, const io::ContainerReader& key,
                    const Options& options) {
  const io::Header& made = table.header();
  if (made.parameters.spec() != key.header().parameters.spec())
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
}

void require_unguarded(const io::ContainerReader& table) {
  if (std::ranges::any_of(table.header().columns,
                          [](const io::StoredColumn& column) { return column.guard != 0; }))
    throw Error(ExitCode::bad_input,
                table.name() + " is a model whose training is checked only when it is decrypted",
                "decrypt it, and then encrypt it again or give it with --public");
}

void doubt(const std::string& problem, const std::string& hint, const Options& options) {
  if (!options.unchecked) throw Error(ExitCode::wrong_result, problem, hint + "; --unchecked runs it anyway");
  spdlog::warn("{}", problem);
}

io::Header result_header(const io::Header& key, std::size_t summary_rows, const io::RowLayout& rows,
                         bool rows_skipped) {
  io::Header header{io::FileKind::table, key.parameters, key.key_id};
  header.row_layout = summary_rows > 0
                          ? io::RowLayout(std::vector<std::uint64_t>(summary_rows, 1), key.parameters.slots())
                          : rows;
  header.rows_skipped = rows_skipped && summary_rows == 0;
  return header;
}

std::optional<std::string> weakness_of(const io::ContainerReader& key) {
  if (key.header().parameters.is_ntru()) return key.name() + ": this key is for yashe, which is broken";
  if (key.header().parameters.security_bits() >= security::kRequiredBits) return std::nullopt;
  return fmt::format("{}: this key has less than {} bits of security", key.name(), security::kRequiredBits);
}

exact::Estimate read_estimate(const io::ContainerReader& table, std::size_t column) {
  const io::StoredColumn& stored = table.header().columns.at(column);
  const exact::Setting& setting = table.header().parameters.setting();
  const std::size_t level = setting.level_of(stored.limbs, stored.parts);
  const std::optional<exact::Noise> noise = exact::Noise::from_logarithms(stored.noise);
  if (!noise || stored.limbs != setting.part_basis(level) || stored.parts != setting.parts(level) ||
      !stored.scales.empty() || stored.guard != 0)
    io::fail_damaged(table.name(),
                     fmt::format("column \"{}\" does not hold ciphertexts of its scheme", stored.spec.name));
  return {level, *noise};
}

io::StoredColumn describe_column(const ColumnSpec& spec, const Encoding& encoding,
                                 const exact::Estimate& estimate, const Parameters& parameters) {
  return {.spec = spec,
          .limbs = parameters.setting().part_basis(estimate.level),
          .parts = static_cast<std::uint8_t>(parameters.setting().parts(estimate.level)),
          .noise = estimate.noise.to_logarithms(),
          .encoding = encoding};
}

io::StoredColumn describe_fresh_column(const ColumnSpec& spec, const Encoding& encoding, bool from_secret_key,
                                       const Parameters& parameters) {
  io::StoredColumn column;
  if (parameters.is_real()) {
    const plan::reals::Estimate fresh =
        plan::reals::fresh_estimate(parameters.real_setting(), from_secret_key);
    column = reals::describe_column(spec, encoding, reals::ColumnEstimate(encoding.wires(spec.type), fresh),
                                    parameters);
  } else {
    const exact::NoiseModel model(parameters.setting());
    column = describe_column(spec, encoding,
                             from_secret_key ? model.fresh_from_secret_key() : model.fresh_from_public_key(),
                             parameters);
  }
  column.seeded = from_secret_key && column.parts > 1;
  return column;
}

double predicted_budget_bits(const io::ContainerReader& table) {
  if (table.header().parameters.is_real()) return reals::predicted_bits(table);
  const exact::NoiseModel model(table.header().parameters.setting());
  double budget = std::numeric_limits<double>::infinity();
  for (std::size_t column = 0; column < table.header().columns.size(); ++column)
    budget = std::min(budget, model.visible_budget_bits(read_estimate(table, column).noise));
  return budget;
}

void for_each_chunk(std::uint64_t count, const Progress& progress,
                    const std::function<void(std::uint64_t)>& body) {
  std::mutex mutex;
  double done = 0;
  parallel_for(count, [&](std::size_t position) {
    body(position);
    const std::scoped_lock lock(mutex);
    progress(++done / static_cast<double>(count));
  });
}

}  // namespace hetool::runtime
