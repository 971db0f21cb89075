#include "format/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/utf8.h"
#include "circuit/ciphers/transcipher.h"
#include "format/parameter_json.h"
#include "table/table.h"

namespace hetool::io {
namespace {

/// Of a product that is not relinearised. Only HPR has more, one for each digit.
constexpr std::size_t kMaxParts = 3;
constexpr std::size_t kMaxNoiseEntries = 4 * kMaxColumnBits;
constexpr std::size_t kMaxTypeBytes = (kMaxEnumWords + 1) * (kMaxNameBytes + 1);
constexpr std::size_t kMaxIntegerDigits = kMaxColumnBits / 3;

bool has_protection(std::uint32_t version, FileKind kind) {
  return kind == FileKind::secret_key || (kind == FileKind::upload_key && version >= 2);
}

Padding last_padding_in(std::uint32_t version) { return version >= 2 ? Padding::first_row : Padding::zero; }

/// Reads what cereal wrote, but takes memory for a sequence only once its length is known to be sane.
class HeaderReader {
 public:
  HeaderReader(std::uint32_t version, const std::string& bytes, const std::string& origin)
      : version_(version), stream_(bytes), archive_(stream_), origin_(origin) {}

  Header read(FileKind kind) {
    Header header{kind, parse_parameters(sequence<std::string>(kMaxParameterBytes), origin_)};
    archive_(header.key_id, header.content_id);
    const auto segments = sequence<std::vector<std::uint64_t>>(kMaxSegments);
    for (const std::uint64_t rows : segments) check(rows > 0 && rows <= kMaxRows, "a wrong count of rows");
    header.row_layout = {segments, header.parameters.slots()};
    header.rows_skipped = flag();
    header.unchecked = flag();
    for (std::size_t count = length(kMaxColumns); count > 0; --count)
      header.columns.push_back(column(header));
    header.origins.rows = sequence<std::vector<Digest>>(kMaxSegments);
    if (version_ >= 2) header.origins.rows_or_constants = sequence<std::vector<Digest>>(kMaxSegments);
    if (has_protection(version_, kind)) header.protection = protection();
    if (kind == FileKind::shard) shard(header);
    if (kind >= FileKind::upload) {
      check(!header.parameters.spec().transcipher.empty() && segments.size() <= 1,
            "no cipher, or stacked rows");
      header.counter = counter(header);
    }
    check(format_version_of(header.parameters.spec()) <= version_, "parameters of a later version");

    const bool is_table = has_rows(kind);
    check(is_table == (header.rows() > 0) && is_table == !header.columns.empty() && header.rows() <= kMaxRows,
          "a wrong count of rows or columns");
    check(stream_.peek() == std::istringstream::traits_type::eof(), "stray bytes");
    return header;
  }

 private:
  void check(bool holds, const std::string& problem) const {
    if (!holds) fail_damaged(origin_, "its header has " + problem);
  }

  bool flag() {
    std::uint8_t value = 0;
    archive_(value);
    check(value <= 1, "a flag that is not 0 or 1");
    return value == 1;
  }

  std::size_t length(std::size_t most) {
    cereal::size_type size = 0;
    archive_(cereal::make_size_tag(size));
    check(size <= most, fmt::format("a length of {} where the limit is {}", size, most));
    return size;
  }

  template <typename Sequence>
  Sequence sequence(std::size_t most) {
    Sequence values(length(most), typename Sequence::value_type{});
    for (auto& value : values) archive_(value);
    return values;
  }

  mpz_class integer() {
    mpz_class value;
    check(value.set_str(sequence<std::string>(kMaxIntegerDigits), 10) == 0, "a bound that is not a number");
    return value;
  }

  Encoding encoding(const ColumnType& type, const Parameters& parameters) {
    Encoding read;
    archive_(read.form, read.padding);
    check(read.padding <= last_padding_in(version_), "an unknown padding");
    if (flag()) read.narrowed = {integer(), integer()};
    if (type.is_fraction() || type.is_real()) read.denominator = {integer(), integer()};
    check(read.suits(type) && (read.form == Form::bits || !parameters.is_bit_sliced()) &&
              (!type.is_real() || parameters.is_real()),
          "an encoding that does not suit its column");
    return read;
  }

  std::optional<KeyDerivation> protection() {
    KeyDerivation derivation;
    archive_(derivation.log2_steps);
    if (derivation.log2_steps == 0) return std::nullopt;
    check(derivation.log2_steps >= KeyDerivation::kLeastLog2Steps &&
              derivation.log2_steps <= KeyDerivation::kMostLog2Steps,
          fmt::format("a cost of 2^{} for scrypt", derivation.log2_steps));
    archive_(derivation.salt);
    return derivation;
  }

  Counter counter(const Header& header) {
    Counter read;
    Word low = 0;
    Word high = 0;
    archive_(read.blocks, low);
    if (version_ >= 2) archive_(high);
    if (header.kind == FileKind::upload_key) return read;
    // Version 1 has a nonce, which stands above the count of blocks.
    const std::size_t count_bits =
        transcipher::limit_bits(*transcipher::find_cipher(header.parameters.spec().transcipher));
    read.start = version_ >= 2 ? DoubleWord{high} << 64 | low : (DoubleWord{low} << count_bits) + read.blocks;
    return read;
  }

  void shard(Header& header) {
    Shard& shard = header.shard;
    archive_(shard.index, shard.count, shard.input_batches);
    shard.adds_up = flag();
    check(shard.index < shard.count && shard.count <= kMaxShards && shard.input_batches > 0 &&
              (shard.adds_up ? shard.input_batches <= kMaxRows : shard.input_batches == header.batches()),
          "a shard that no job has");
  }

  StoredColumn column(const Header& header) {
    StoredColumn stored;
    stored.spec.name = sequence<std::string>(kMaxNameBytes);
    const auto is_control = [](unsigned char letter) {
      return letter < '\t' || (letter > '\r' && letter < ' ');
    };
    check(!stored.spec.name.empty() && std::ranges::none_of(stored.spec.name, is_control) &&
              is_utf8(stored.spec.name),
          "a bad column name");
    stored.spec.type =
        ColumnType::parse(sequence<std::string>(kMaxTypeBytes), header.parameters.spec().residue_modulus());

    const rns::Basis chain = header.parameters.chain();
    for (const std::uint8_t index : sequence<std::vector<std::uint8_t>>(chain.size())) {
      check(index < chain.size() && !stored.limbs.contains(chain[index]), "a limb that the parameters lack");
      stored.limbs = stored.limbs.followed_by(chain.slice(index, 1));
    }
    archive_(stored.parts);
    stored.seeded = flag();
    for (std::size_t count = length(kMaxColumnBits); count > 0; --count) {
      const std::optional<Real> scale = Real::parse(sequence<std::string>(kMaxIntegerDigits));
      check(scale.has_value(), "a scale that is not a number");
      stored.scales.push_back(scale.value());
    }
    stored.noise = sequence<std::vector<double>>(kMaxNoiseEntries);
    stored.encoding = encoding(stored.spec.type, header.parameters);
    archive_(stored.guard);
    if (header.kind == FileKind::upload) {
      check(stored.limbs.empty() && stored.parts == 0 && stored.encoding.padding == Padding::unknown,
            "an uploaded column with limbs");
      return stored;
    }
    check(!stored.limbs.empty() && stored.parts > 0 &&
              stored.parts <= std::max(kMaxParts, header.parameters.keys().parts) &&
              (!stored.seeded || stored.parts % 2 == 0),
          "a ciphertext of no possible shape");
    return stored;
  }

  std::uint32_t version_;
  std::istringstream stream_;
  cereal::PortableBinaryInputArchive archive_;
  const std::string& origin_;
};

}  // namespace

std::size_t Header::row_bits() const {
  std::size_t bits = 0;
  for (const StoredColumn& column : columns) bits += column.spec.type.bits;
  return bits;
}

std::string_view kind_name(FileKind kind) {
  constexpr std::array<std::string_view, kFileKinds> kNames{"secret_key", "public_key", "eval_key",  "table",
                                                            "shard",      "upload",     "upload_key"};
  return kNames.at(static_cast<std::size_t>(kind) - 1);
}

std::string_view kind_phrase(FileKind kind) {
  constexpr std::array<std::string_view, kFileKinds> kPhrases{
      "a secret key", "a public key", "an evaluation key", "an encrypted table",
      "a shard",      "an upload",    "an upload key"};
  return kPhrases.at(static_cast<std::size_t>(kind) - 1);
}

void fail_damaged(const std::string& origin, const std::string& problem) {
  throw Error(ExitCode::bad_input, fmt::format("{}: the file is damaged: {}", origin, problem),
              "copy or make it again");
}

std::uint32_t format_version_of(const Header& header) {
  const auto needs_version_2 = [](const StoredColumn& column) {
    return column.encoding.padding > last_padding_in(1);
  };
  const bool is_new =
      header.kind == FileKind::upload || (header.protection && !has_protection(1, header.kind)) ||
      !header.origins.rows_or_constants.empty() || std::ranges::any_of(header.columns, needs_version_2);
  return is_new ? 2 : format_version_of(header.parameters.spec());
}

std::string encode_header(const Header& header) {
  const std::uint32_t version = format_version_of(header);
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive archive(stream,
                                              cereal::PortableBinaryOutputArchive::Options::LittleEndian());
  Json parameters = parameters_to_json(header.parameters);
  // Its last digits depend on the maths library.
  parameters.erase("log2_qp");
  archive(parameters.dump(), header.key_id, header.content_id, header.row_layout.segments(),
          header.rows_skipped, header.unchecked,
          cereal::make_size_tag(static_cast<cereal::size_type>(header.columns.size())));
  const auto add_range = [&archive](const Range& range) {
    archive(range.lowest.get_str(), range.highest.get_str());
  };
  const rns::Basis chain = header.parameters.chain();
  for (const StoredColumn& column : header.columns) {
    std::vector<std::uint8_t> limbs;
    for (const rns::Modulus& prime : column.limbs)
      limbs.push_back(static_cast<std::uint8_t>(chain.position(prime)));
    std::vector<std::string> scales;
    scales.reserve(column.scales.size());
    for (const Real& scale : column.scales) scales.push_back(scale.to_string());
    archive(column.spec.name, column.spec.type.to_string(), limbs, column.parts, column.seeded, scales,
            column.noise);
    const Encoding& encoding = column.encoding;
    archive(encoding.form, encoding.padding, encoding.narrowed.has_value());
    if (encoding.narrowed) add_range(*encoding.narrowed);
    if (column.spec.type.is_fraction() || column.spec.type.is_real()) add_range(encoding.denominator);
    archive(column.guard);
  }
  archive(header.origins.rows);
  if (version >= 2) archive(header.origins.rows_or_constants);
  if (header.protection)
    archive(header.protection->log2_steps, header.protection->salt);
  else if (has_protection(version, header.kind))
    archive(std::uint8_t{0});
  const Shard& shard = header.shard;
  if (header.kind == FileKind::shard) archive(shard.index, shard.count, shard.input_batches, shard.adds_up);
  if (header.kind >= FileKind::upload)
    archive(header.counter.blocks, static_cast<Word>(header.counter.start));
  if (header.kind >= FileKind::upload && version >= 2) archive(static_cast<Word>(header.counter.start >> 64));
  return stream.str();
}

Header decode_header(std::uint32_t version, FileKind kind, const std::string& bytes,
                     const std::string& origin) {
  // cereal would also read a big-endian archive.
  if (!bytes.starts_with('\1')) fail_damaged(origin, "its header is not marked as little-endian");
  try {
    return HeaderReader(version, bytes, origin).read(kind);
  } catch (const cereal::Exception&) {
    fail_damaged(origin, "its header ends early");
  }
}

}  // namespace hetool::io
