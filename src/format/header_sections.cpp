#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <utility>

#include "format/header.h"
#include "format/version_1.h"

namespace hetool::format {
namespace {

using Archive = cereal::PortableBinaryOutputArchive;

/// A named part of a header. A new feature takes a new section, and leaves the others as they are.
struct Section {
  std::string_view name;
  bool (*belongs_to)(FileKind);
  void (*write)(Archive&, const Header&);
  void (*read)(HeaderReader&);
  /// Set for one that only some files of its kinds have. Those come last.
  bool (*is_needed)(const Header&) = nullptr;
};

constexpr std::size_t kMaxFinishBytes = std::size_t{8} << 20;
constexpr std::size_t kMaxMemoBytes = std::size_t{1} << 20;

bool is_encrypted_table(FileKind kind) { return has_rows(kind) && kind != FileKind::upload; }

void read_primes(HeaderReader& reader) {
  Header& header = reader.header();
  header.primes = {reader.number<std::uint8_t>(), reader.flag()};
  reader.check(header.primes.are_shared
                   ? header.primes.count == 0 && header.parameters.plaintexts().shares_primes
                   : header.primes.count > 0 && header.primes.count < header.parameters.plain_primes(),
               "plaintext primes that its parameters lack");
}

void write_columns(Archive& archive, const Header& header) {
  constexpr std::uint64_t kForms = 1;
  const auto add_range = [&archive](const Range& range) {
    archive(range.lowest.get_str(), range.highest.get_str());
  };
  archive(std::uint64_t{header.columns.size()});
  for (const StoredColumn& column : header.columns) {
    std::vector<std::uint8_t> limbs;
    for (const rns::Modulus& prime : column.limbs)
      limbs.push_back(static_cast<std::uint8_t>(header.parameters.chain().position(prime)));
    std::vector<std::string> scales;
    scales.reserve(column.scales.size());
    for (const Real& scale : column.scales) scales.push_back(scale.to_string());
    const Encoding& encoding = column.encoding;
    archive(column.spec.name, column.spec.type.to_string(), kForms, limbs, column.parts, column.seeded,
            scales, column.noise, encoding.form, encoding.padding, encoding.narrowed.has_value());
    if (encoding.narrowed) add_range(*encoding.narrowed);
    if (column.spec.type.is_fraction() || column.spec.type.is_real()) add_range(encoding.denominator);
    archive(column.guard);
  }
}

void read_columns(HeaderReader& reader) {
  reader.read_columns([&reader](StoredColumn& column) {
    reader.check(reader.length(1) == 1, "a column with no form");
    reader.read_form(column);
  });
}

void write_keys(Archive& archive, const Header& header) {
  archive(std::uint64_t{header.keys.size()});
  for (const KeyPurpose& key : header.keys) archive(key.kind, key.exponent);
}

void read_keys(HeaderReader& reader) {
  const std::vector<KeyPurpose> expected = reader.header().parameters.key_purposes();
  std::vector<KeyPurpose>& keys = reader.header().keys;
  for (std::size_t count = reader.length(expected.size()); count > 0; --count)
    keys.push_back({reader.number<KeyPurpose::Kind>(), reader.number<std::uint64_t>()});
  reader.check(std::ranges::is_permutation(keys, expected), "other keys than its parameters");
}

void write_passphrase(Archive& archive, const Header& header) {
  archive(header.protection ? header.protection->log2_steps : std::uint8_t{0});
  if (header.protection) archive(header.protection->salt);
}

void read_counter(HeaderReader& reader) {
  Counter& counter = reader.header().counter;
  counter = {reader.number<Word>(), reader.number<Word>()};
  counter.start |= DoubleWord{reader.number<Word>()} << 64;
}

void write_joint(Archive& archive, const Header& header) {
  const Joint& joint = header.joint.value();
  archive(joint.party, joint.subject, std::uint64_t{joint.members.size()});
  for (const Member& member : joint.members) archive(member.exchange_key, member.sealed_pieces);
  archive(joint.memo_terms);
}

void read_joint(HeaderReader& reader) {
  Header& header = reader.header();
  const std::optional<Parties>& parties = header.parameters.crypto().parties;
  reader.check(parties.has_value(), "a party, but no joint key");
  Joint& joint = header.joint.emplace(Joint{reader.number<std::uint64_t>(), reader.number<Digest>()});
  reader.check(joint.party < parties.value().size(), "a party that its parameters lack");
  for (std::size_t count = reader.length(kMaxParties); count > 0; --count)
    joint.members.push_back({reader.number<Digest>(), reader.text(kMaxMemoBytes)});
  joint.memo_terms = reader.digests();
  const bool is_round = header.kind == FileKind::round_1 || header.kind == FileKind::round_2;
  reader.check(
      joint.members.size() == (header.kind == FileKind::eval_key ? parties.value().size()
                               : is_round                        ? 1
                                                                 : 0) &&
          joint.memo_terms.size() == (header.round ? 2 * parties.value().pieces_of(joint.party).size() : 0),
      "a wrong count of parties or pieces");
}

/// In the order that files have.
constexpr std::array kSections{
    Section{"rows", has_rows,
            [](Archive& archive, const Header& header) {
              archive(header.row_layout.segments(), header.rows_skipped, header.unchecked);
            },
            [](HeaderReader& reader) { reader.read_rows(); }},
    Section{"columns", has_rows, write_columns, read_columns},
    Section{"origins", has_rows,
            [](Archive& archive, const Header& header) {
              archive(header.origins.rows, header.origins.rows_or_constants);
            },
            [](HeaderReader& reader) {
              reader.header().origins = {reader.digests(), reader.digests()};
            }},
    Section{"keys", [](FileKind kind) { return kind == FileKind::eval_key; }, write_keys, read_keys},
    Section{"passphrase", is_secret, write_passphrase,
            [](HeaderReader& reader) { reader.read_passphrase(); }},
    Section{"shard", [](FileKind kind) { return kind == FileKind::shard; },
            [](Archive& archive, const Header& header) {
              archive(header.shard.index, header.shard.count, header.shard.input_batches,
                      header.shard.adds_up);
            },
            [](HeaderReader& reader) { reader.read_shard(); }},
    Section{"counter", [](FileKind kind) { return kind == FileKind::upload || kind == FileKind::upload_key; },
            [](Archive& archive, const Header& header) {
              const auto [blocks, start] = header.counter;
              archive(blocks, static_cast<Word>(start), static_cast<Word>(start >> 64));
            },
            read_counter},
    Section{"primes", is_encrypted_table,
            [](Archive& archive, const Header& header) {
              archive(header.primes.count, header.primes.are_shared);
            },
            read_primes, [](const Header& header) { return header.primes != Primes{}; }},
    Section{"finish", is_encrypted_table,
            [](Archive& archive, const Header& header) { archive(header.finish); },
            [](HeaderReader& reader) { reader.header().finish = reader.text(kMaxFinishBytes); },
            [](const Header& header) { return !header.finish.empty(); }},
    Section{"round", is_encrypted_table,
            [](Archive& archive, const Header& header) {
              archive(header.round.value().job, header.round.value().number, header.round.value().memo);
            },
            [](HeaderReader& reader) {
              reader.header().round = {reader.number<Digest>(), reader.number<std::uint64_t>(),
                                       reader.text(kMaxMemoBytes)};
            },
            [](const Header& header) { return header.round.has_value(); }},
    Section{"folded", [](FileKind kind) { return kind == FileKind::table; },
            [](Archive& archive, const Header& header) { archive(header.folded); },
            [](HeaderReader& reader) { reader.read_folded(); },
            [](const Header& header) { return !header.folded.empty(); }},
    Section{
        "flooded", is_encrypted_table,
        [](Archive& archive, const Header& header) {
          for (const StoredColumn& column : header.columns) archive(column.is_flooded);
        },
        [](HeaderReader& reader) {
          for (StoredColumn& column : reader.header().columns) column.is_flooded = reader.flag();
        },
        [](const Header& header) { return std::ranges::any_of(header.columns, &StoredColumn::is_flooded); }},
    Section{"joint", [](FileKind kind) { return kind == FileKind::eval_key || is_of_one_party(kind); },
            write_joint, read_joint, [](const Header& header) { return header.joint.has_value(); }}};

}  // namespace

std::string encode_parameters(const Parameters& parameters) {
  Json json = parameters_to_json(parameters);
  // Its last digits depend on the maths library.
  json.erase("log2_qp");
  return json.dump();
}

std::string encode_header(const Header& header) {
  std::ostringstream stream;
  Archive archive(stream, Archive::Options::LittleEndian());
  archive(encode_parameters(header.parameters), header.key_id, header.content_id);
  for (const Section& section : kSections) {
    if (!section.belongs_to(header.kind) || (section.is_needed != nullptr && !section.is_needed(header)))
      continue;
    archive(std::string(section.name));
    section.write(archive, header);
  }
  return stream.str();
}

Header decode_header(std::uint32_t version, FileKind kind, const std::string& bytes,
                     const std::string& origin) try {
  // cereal would also read a big-endian archive.
  if (!bytes.starts_with('\1')) fail_damaged(origin, "its header is not marked as little-endian");
  HeaderReader reader(kind, bytes, origin);
  if (version == 1) return read_version_1(reader);
  std::optional<std::string> name;
  for (const Section& section : kSections) {
    if (!section.belongs_to(kind)) continue;
    if (!name && (section.is_needed == nullptr || !reader.at_end())) name = reader.text(kMaxNameBytes);
    if (section.is_needed != nullptr && name != section.name) continue;
    reader.check(std::exchange(name, std::nullopt) == section.name,
                 fmt::format("no section \"{}\"", section.name));
    section.read(reader);
    reader.check(section.is_needed == nullptr || section.is_needed(reader.header()), "an empty section");
  }
  reader.check(!name, "stray bytes");
  return reader.finish();
} catch (const cereal::Exception&) {
  fail_damaged(origin, "its header ends early");
}

}  // namespace hetool::format
