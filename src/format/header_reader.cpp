#include "format/header_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cereal/types/array.hpp>

#include "base/utf8.h"
#include "format/folding.h"
#include "format/parameter_json.h"
#include "table/table.h"

namespace hetool::format {
namespace {

/// The parts of a product that is not relinearised. A ciphertext in positional form has more.
constexpr std::size_t kMaxParts = 3;
constexpr std::size_t kMaxNoiseEntries = 4 * kMaxColumnBits;
constexpr std::size_t kMaxTypeBytes = (kMaxEnumWords + 1) * (kMaxNameBytes + 3);
constexpr std::size_t kMaxIntegerDigits = kMaxColumnBits / 3;

}  // namespace

template <typename List>
List HeaderReader::list(std::size_t most) {
  List values(length(most), typename List::value_type{});
  for (auto& value : values) archive_(value);
  return values;
}

HeaderReader::HeaderReader(FileKind kind, const std::string& bytes, std::string origin)
    : stream_(bytes),
      archive_(stream_),
      origin_(std::move(origin)),
      header_{kind, parse_parameters(text(kMaxParameterBytes), origin_)} {
  archive_(header_.key_id, header_.content_id);
}

void HeaderReader::check(bool holds, const std::string& problem) const {
  if (!holds) fail_damaged(origin_, "its header has " + problem);
}

bool HeaderReader::flag() {
  const auto value = number<std::uint8_t>();
  check(value <= 1, "a flag that is not 0 or 1");
  return value == 1;
}

std::size_t HeaderReader::length(std::size_t most) {
  const auto size = number<std::uint64_t>();
  check(size <= most, fmt::format("a length of {} where the limit is {}", size, most));
  return size;
}

std::string HeaderReader::text(std::size_t most) { return list<std::string>(most); }

std::vector<Digest> HeaderReader::digests() { return list<std::vector<Digest>>(kMaxSegments); }

Range HeaderReader::range() {
  Range read;
  for (mpz_class* bound : {&read.lowest, &read.highest})
    check(bound->set_str(text(kMaxIntegerDigits), 10) == 0, "a bound that is not a number");
  return read;
}

void HeaderReader::read_rows() {
  const auto segments = list<std::vector<std::uint64_t>>(kMaxSegments);
  for (const std::uint64_t rows : segments) check(rows > 0 && rows <= kMaxRows, "a wrong count of rows");
  check(header_.kind != FileKind::upload || segments.size() <= 1, "stacked rows in an upload");
  header_.row_layout = {segments, header_.parameters.slots()};
  header_.rows_skipped = flag();
  header_.unchecked = flag();
}

void HeaderReader::read_columns(const std::function<void(StoredColumn&)>& read_forms) {
  const auto is_control = [](unsigned char letter) {
    return letter < '\t' || (letter > '\r' && letter < ' ');
  };
  for (std::size_t count = length(kMaxColumns); count > 0; --count) {
    StoredColumn& column = header_.columns.emplace_back();
    const std::string& name = column.spec.name = text(kMaxNameBytes);
    check(!name.empty() && std::ranges::none_of(name, is_control) && is_utf8(name), "a bad column name");
    column.spec.type = ColumnType::parse(text(kMaxTypeBytes), header_.parameters.crypto().residue_modulus());
    read_forms(column);
    archive_(column.guard);
  }
}

void HeaderReader::read_form(StoredColumn& column) {
  const Parameters& parameters = header_.parameters;
  const rns::Basis& chain = parameters.chain();
  for (const std::uint8_t index : list<std::vector<std::uint8_t>>(chain.size())) {
    check(index < chain.size() && !column.limbs.contains(chain[index]), "a limb that the parameters lack");
    column.limbs = column.limbs.followed_by(chain.slice(index, 1));
  }
  archive_(column.parts);
  column.seeded = flag();
  for (std::size_t count = length(kMaxColumnBits); count > 0; --count) {
    const std::optional<Real> scale = Real::parse(text(kMaxIntegerDigits));
    check(scale.has_value(), "a scale that is not a number");
    column.scales.push_back(scale.value());
  }
  column.noise = list<std::vector<double>>(kMaxNoiseEntries);

  const ColumnType& type = column.spec.type;
  Encoding& encoding = column.encoding;
  archive_(encoding.form, encoding.padding);
  check(encoding.padding <= Padding::first_row, "an unknown padding");
  if (flag()) encoding.narrowed = range();
  if (type.is_fraction() || type.is_real()) encoding.denominator = range();
  check(encoding.suits(type) && (encoding.form == Form::bits || !parameters.plaintexts().is_bit_sliced) &&
            (!type.is_real() || parameters.plaintexts().holds_reals),
        "an encoding that does not suit its column");
  if (header_.kind == FileKind::upload)
    check(column.limbs.empty() && column.parts == 0 && encoding.padding == Padding::unknown,
          "an uploaded column with limbs");
  else
    check(!column.limbs.empty() && column.parts > 0 &&
              column.parts <= std::max(kMaxParts, parameters.keys().parts) &&
              (!column.seeded || column.parts % 2 == 0),
          "a ciphertext of no possible shape");
}

void HeaderReader::read_passphrase() {
  KeyDerivation derivation;
  archive_(derivation.log2_steps);
  if (derivation.log2_steps == 0) return;
  check(derivation.log2_steps >= KeyDerivation::kLeastLog2Steps &&
            derivation.log2_steps <= KeyDerivation::kMostLog2Steps,
        fmt::format("a cost of 2^{} for scrypt", derivation.log2_steps));
  archive_(derivation.salt);
  header_.protection = derivation;
}

void HeaderReader::read_shard() {
  Shard& shard = header_.shard;
  archive_(shard.index, shard.count, shard.input_batches);
  shard.adds_up = flag();
  check(shard.index < shard.count && shard.count <= kMaxShards && shard.input_batches > 0 &&
            (shard.adds_up ? shard.input_batches <= kMaxRows : shard.input_batches == header_.batches()),
        "a shard that no job has");
}

void HeaderReader::read_folded() {
  const Parameters& parameters = header_.parameters;
  header_.folded = list<std::vector<std::uint64_t>>(kMaxSegments);
  check(std::ranges::all_of(header_.columns,
                            [&](const StoredColumn& column) {
                              return column.limbs == parameters.chain() && column.parts == 2 &&
                                     column.seeded == header_.columns[0].seeded;
                            }) &&
            header_.finish.empty() && (header_.primes.are_shared || parameters.plain_primes() == 1),
        "folded columns that are not fresh");
  const std::size_t wires = wires_by_name(header_).size();
  std::uint64_t next = 0;
  for (const std::uint64_t batch : header_.folded)
    check(batch >= std::exchange(next, batch + 1) && batch < header_.batches() &&
              fold_for(parameters, header_.row_layout.batch(batch).rows, wires) > 1,
          "a batch that cannot be folded");
}

Header HeaderReader::finish() {
  const bool is_table = has_rows(header_.kind);
  check(
      is_table == (header_.rows() > 0) && is_table == !header_.columns.empty() && header_.rows() <= kMaxRows,
      "a wrong count of rows or columns");
  check(header_.kind < FileKind::upload || is_of_one_party(header_.kind) ||
            !header_.parameters.spec().keys.transcipher.empty(),
        "no cipher");
  const bool is_joint = header_.parameters.crypto().parties.has_value();
  const bool has_party = is_of_one_party(header_.kind) || (is_joint && header_.kind == FileKind::eval_key);
  check(header_.joint.has_value() == has_party, "no party");
  check(!is_joint || header_.kind != FileKind::secret_key, "the whole secret of a joint key");
  const bool has_cells = std::ranges::any_of(
      header_.columns, [](const StoredColumn& column) { return column.encoding.form == Form::cells; });
  check(!header_.finish.empty() || (header_.primes.count == 0 && !has_cells),
        "a part of an answer, but no finishing step");
  const bool holds_reals = header_.parameters.plaintexts().holds_reals;
  check(header_.finish.empty() || (holds_reals ? has_cells : header_.parameters.takes_sql()),
        "a finishing step that its parameters cannot have");
  check(!has_cells || !holds_reals ||
            (header_.columns.size() == 1 && header_.batches() == 1 &&
             header_.columns[0].scales.size() == header_.rows()),
        "cells without their scales");
  check(at_end(), "stray bytes");
  return std::move(header_);
}

}  // namespace hetool::format
