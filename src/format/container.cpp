#include "format/container.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <utility>

#include "base/constant_time.h"
#include "format/parameter_json.h"
#include "format/residue_packing.h"
#include "ring/samplers.h"

namespace hetool::format {
namespace {

constexpr std::array<char, 8> kMagic{'\x89', 'h', 'e', 't', 'o', 'o', 'l', '\n'};
constexpr std::size_t kMaxHeaderBytes = std::size_t{16} << 20;
constexpr std::string_view kValueOutOfRange = "holds a value out of range";

struct Prelude {
  std::array<char, 8> magic{};
  std::uint32_t version = 0;
  std::uint32_t kind = 0;
  std::uint64_t header_bytes = 0;
};
static_assert(sizeof(Prelude) == 24);

/// Whatever the file lacks is zero.
Prelude read_prelude(os::InputFile& file) {
  Prelude prelude;
  file.read(0, os::bytes_of(&prelude).first(file.available(sizeof prelude)));
  return prelude;
}

std::array<std::uint8_t, kChunkPrefixBytes> chunk_prefix(std::uint64_t position, const ChunkLayout& layout) {
  std::array<std::uint8_t, kChunkPrefixBytes> prefix{};
  std::memcpy(prefix.data(), &position, sizeof position);
  prefix.back() = position + 1 == layout.chunks() ? 1 : 0;
  return prefix;
}

}  // namespace

bool is_container(os::InputFile& file) { return read_prelude(file).magic == kMagic; }

bool is_key_file(os::InputFile& file) {
  const Prelude prelude = read_prelude(file);
  return prelude.magic == kMagic && !has_rows(static_cast<FileKind>(prelude.kind));
}

std::string seal(const Header& header) {
  const std::string body = encode_header(header);
  if (body.size() > kMaxHeaderBytes)
    throw Error(ExitCode::bad_input,
                fmt::format("these columns and their types take {} bytes to describe, and the limit is {}",
                            body.size(), kMaxHeaderBytes),
                "split the table by columns");
  const Prelude prelude{kMagic, kFormatVersion, static_cast<std::uint32_t>(header.kind), body.size()};
  std::string sealed(reinterpret_cast<const char*>(&prelude), sizeof prelude);
  sealed += body;
  const Digest digest = Hasher().add_bytes(os::bytes_of(sealed.data(), sealed.size())).finish();
  return sealed.append(digest.begin(), digest.end());
}

bool is_unfinished_table(const std::string& path) {
  os::InputFile file(path);
  const Prelude prelude = read_prelude(file);
  if (prelude.magic != kMagic) {
    // Space is set aside before anything is written.
    constexpr std::size_t kSampleBytes = std::size_t{1} << 20;
    return file.read_start(kSampleBytes).find_first_not_of('\0') == std::string::npos;
  }
  if (const auto kind = static_cast<FileKind>(prelude.kind);
      kind != FileKind::table && kind != FileKind::shard)
    return false;
  if (prelude.version > kFormatVersion) return false;
  try {
    const ContainerReader whole(std::move(file));
    for (std::uint64_t position = whole.layout().chunks(); position-- > 0;) whole.verify(position);
    return false;
  } catch (const Error& error) {
    return error.code() == ExitCode::bad_input;
  }
}

bool starts_as_another(const os::Descriptor& file, const std::string& sealed) {
  std::string start(sealed.size(), '\0');
  start.resize(file.read_at(0, os::bytes_of(start.data(), start.size())));
  return start.starts_with(std::string_view(kMagic.data(), kMagic.size())) && start != sealed;
}

std::uint64_t container_bytes(const Header& header) {
  return sizeof(Prelude) + encode_header(header).size() + sizeof(Digest) + ChunkLayout(header).bytes();
}

void ContainerReader::check_chunk(bool holds, std::uint64_t position, std::string_view problem) const {
  if (!holds) fail_damaged(name(), fmt::format("chunk {} of {} {}", position + 1, layout_.chunks(), problem));
}

template <typename ReadPayload>
void ContainerReader::read_chunk(std::uint64_t position, ReadPayload read_payload) const {
  std::uint64_t offset = first_chunk_offset_ + layout_.locate(position).offset;
  Hasher hasher;
  hasher.add_bytes(header_digest_);
  const auto read = [&](os::Bytes bytes) {
    file_.read(std::exchange(offset, offset + bytes.size()), bytes);
    hasher.add_bytes(bytes);
  };
  std::array<std::uint8_t, kChunkPrefixBytes> prefix{};
  read(prefix);
  check_chunk(prefix == chunk_prefix(position, layout_), position, "is out of place");
  read_payload(read);
  Digest stored;
  file_.read(offset, stored);
  check_chunk(stored == hasher.finish(), position, "fails its checksum");
}

ContainerReader::ContainerReader(os::InputFile file)
    : file_(std::move(file)), header_(read_header()), layout_(header_) {
  const std::uint64_t expected = first_chunk_offset_ + layout_.bytes();
  const std::uint64_t found = file_.available(expected + 1);
  if (found < expected)
    fail_damaged(name(), fmt::format("it is cut short: expected {} bytes, found {}", expected, found));
  if (found > expected) fail_damaged(name(), fmt::format("it goes on past the expected {} bytes", expected));
}

Header ContainerReader::read_header() {
  Prelude prelude = read_prelude(file_);
  if (prelude.magic != kMagic)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected a key or an encrypted table, found {}", name(),
                            file_.available(1) == 0 ? "an empty file" : "another kind of file"),
                "keys come from hetool keygen, and encrypted tables from hetool encrypt; eval takes "
                "unencrypted tables only with --public");
  if (file_.available(sizeof prelude) < sizeof prelude) fail_damaged(name(), "it is cut short");
  check_format_version(prelude.version, name());
  if (prelude.header_bytes > kMaxHeaderBytes)
    fail_damaged(name(), fmt::format("its header claims {} bytes, and the limit is {}", prelude.header_bytes,
                                     kMaxHeaderBytes));
  first_chunk_offset_ = sizeof prelude + prelude.header_bytes + sizeof(Digest);
  if (file_.available(first_chunk_offset_) < first_chunk_offset_)
    fail_damaged(name(), "it is cut short within its header");

  std::string encoded(prelude.header_bytes, '\0');
  const os::Bytes body = os::bytes_of(encoded.data(), encoded.size());
  file_.read(sizeof prelude, body);
  file_.read(sizeof prelude + body.size(), header_digest_);
  if (Hasher().add_bytes(os::bytes_of(&prelude)).add_bytes(body).finish() != header_digest_)
    fail_damaged(name(), "its header fails its checksum");
  if (prelude.kind < 1 || prelude.kind > kFileKinds)
    fail_damaged(name(), fmt::format("it has the unknown kind {}", prelude.kind));
  version_ = prelude.version;
  return decode_header(version_, static_cast<FileKind>(prelude.kind), encoded, name());
}

rlwe::Ciphertext ContainerReader::read_ciphertext(std::uint64_t position) const {
  const ChunkShape& shape = *layout_.locate(position).shape;
  const std::size_t dimension = header_.parameters.shape().length();
  rlwe::Ciphertext ciphertext;
  Buffer packed(dimension);
  bool in_range = true;
  read_chunk(position, [&](const auto& read) {
    while (ciphertext.parts.size() < shape.stored_parts()) {
      rns::Poly& part = ciphertext.parts.emplace_back(shape.limbs, dimension);
      for (const rns::Modulus& prime : shape.limbs) {
        read(os::bytes_of(packed.words().data(), packed_words(dimension, prime)));
        in_range = unpack_residues(packed.words(), prime, part.limb(prime)) && in_range;
      }
    }
    if (shape.seeded) read(ciphertext.seed.emplace());
  });
  // After the checksum, which names damage better.
  check_chunk(in_range, position, kValueOutOfRange);
  if (ciphertext.seed)
    std::ranges::move(rlwe::expand_parts(*ciphertext.seed, shape.limbs, dimension, shape.parts / 2),
                      std::back_inserter(ciphertext.parts));
  if (amendment_) amendment_(position, ciphertext);
  return ciphertext;
}

Digest ContainerReader::content_digest() const {
  Hasher hasher;
  hasher.add_bytes(header_digest_);
  for (std::uint64_t position = 0; position < layout_.chunks(); ++position) {
    const ChunkLayout::Place place = layout_.locate(position);
    Digest checksum;
    file_.read(first_chunk_offset_ + place.offset + kChunkPrefixBytes + place.payload_bytes, checksum);
    hasher.add_bytes(checksum);
  }
  return hasher.finish();
}

void ContainerReader::unlock(const Passphrase& passphrase) {
  lock_.emplace(passphrase, header_.protection.value());
  // A wrong passphrase is refused now, before a large table is read.
  SecretVector<std::uint8_t> key(layout_.locate(0).payload_bytes - sizeof(Lock::Tag));
  read_key(key);
}

void ContainerReader::read_key(os::Bytes key) const {
  Lock::Tag tag{};
  read_chunk(0, [&](const auto& read) {
    read(key);
    if (header_.protection) read(tag);
  });
  if (header_.protection && !(lock_ && lock_->unlock(key, header_digest_, tag)))
    throw Error(ExitCode::mismatch, name() + ": wrong passphrase", "give the one that keygen was given");
}

rns::SmallPoly ContainerReader::read_secret() const {
  ensure(header_.kind == FileKind::secret_key, "only a secret key holds the secret");
  SecretVector<std::int16_t> codes(header_.parameters.shape().dimension);
  read_key(os::bytes_of(codes.data(), codes.size()));

  const CryptoParameters& crypto = header_.parameters.crypto();
  const int largest = crypto.secret.kind == SecretDistribution::Kind::gaussian
                          ? static_cast<int>(ring::kGaussianReach * crypto.sigma)
                          : 1;
  mark_secret(codes);
  int borrows = 0;
  for (const int code : codes) borrows |= (largest - code) | (largest + code);
  // Every key that keygen makes is in range.
  check_chunk(declassify(borrows >= 0), 0, kValueOutOfRange);
  return {codes.begin(), codes.end()};
}

void ContainerReader::read_bytes(std::uint64_t position, os::Bytes payload) const {
  ensure(payload.size() == layout_.locate(position).payload_bytes, "a chunk is read whole");
  read_chunk(position, [payload](const auto& read) { read(payload); });
}

void ContainerReader::verify(std::uint64_t position) const {
  SecretVector<std::uint8_t> block(std::size_t{1} << 17);
  std::uint64_t left = layout_.locate(position).payload_bytes;
  read_chunk(position, [&](const auto& read) {
    for (; left > 0; left -= std::min(left, block.size()))
      read(os::Bytes(block.data(), std::min(left, block.size())));
  });
}

template <typename WritePayload>
void ContainerWriter::write_chunk(std::uint64_t position, WritePayload write_payload) const {
  const ChunkLayout::Place place = layout_.locate(position);
  const std::uint64_t start = first_chunk_offset_ + place.offset;
  std::uint64_t offset = start;
  Hasher hasher;
  hasher.add_bytes(header_digest_);
  const auto write = [&](os::ConstBytes bytes) {
    file_->write_at(std::exchange(offset, offset + bytes.size()), bytes);
    hasher.add_bytes(bytes);
  };
  write(chunk_prefix(position, layout_));
  write_payload(write);
  ensure(offset - start == kChunkPrefixBytes + place.payload_bytes,
         "a chunk has the size that its header announces");
  file_->write_at(offset, hasher.finish());
}

ContainerWriter::ContainerWriter(os::OutputFile& file, const Header& header)
    : file_(&file), protection_(header.protection), layout_(header) {
  const std::string sealed = seal(header);
  std::memcpy(header_digest_.data(), &sealed[sealed.size() - sizeof(Digest)], sizeof(Digest));
  first_chunk_offset_ = sealed.size();
  file.reserve(first_chunk_offset_ + layout_.bytes());
  file.write_at(0, os::bytes_of(sealed.data(), sealed.size()));
}

void ContainerWriter::write_ciphertext(std::uint64_t position, const rlwe::Ciphertext& ciphertext) const {
  const ChunkShape& shape = *layout_.locate(position).shape;
  ensure(ciphertext.basis() == shape.limbs && ciphertext.parts.size() == shape.parts,
         "a ciphertext has its column's shape");
  const std::size_t dimension = ciphertext.parts[0].limb(shape.limbs[0]).size();
  Buffer packed(dimension);
  write_chunk(position, [&](const auto& write) {
    for (std::size_t part = 0; part < shape.stored_parts(); ++part)
      for (const rns::Modulus& prime : shape.limbs) {
        pack_residues(ciphertext.parts[part].limb(prime), prime, packed.words());
        write(os::bytes_of(packed.words().data(), packed_words(dimension, prime)));
      }
    if (shape.seeded) write(ciphertext.seed.value());
  });
}

void ContainerWriter::write_secret(const rns::SmallPoly& secret, const Passphrase& passphrase) const {
  SecretVector<std::int16_t> codes;
  codes.reserve(secret.size());
  for (const std::int64_t coefficient : secret) codes.push_back(static_cast<std::int16_t>(coefficient));
  write_key(os::bytes_of(codes.data(), codes.size()), passphrase);
}

void ContainerWriter::write_key(os::ConstBytes key, const Passphrase& passphrase) const {
  if (!protection_) return write_bytes(0, key);
  SecretVector<std::uint8_t> message(key.begin(), key.end());
  const Lock::Tag tag = Lock(passphrase, *protection_).lock(message, header_digest_);
  message.insert(message.end(), tag.begin(), tag.end());
  write_bytes(0, message);
}

void ContainerWriter::write_bytes(std::uint64_t position, os::ConstBytes payload) const {
  write_chunk(position, [payload](const auto& write) { write(payload); });
}

bool ContainerWriter::holds(std::uint64_t position) const {
  const ChunkLayout::Place place = layout_.locate(position);
  std::vector<std::uint8_t> chunk(place.payload_bytes + kChunkOverheadBytes);
  if (file_->descriptor().read_at(first_chunk_offset_ + place.offset, chunk) < chunk.size()) return false;
  const os::ConstBytes covered = os::ConstBytes(chunk).first(chunk.size() - sizeof(Digest));
  return std::ranges::equal(Hasher().add_bytes(header_digest_).add_bytes(covered).finish(),
                            os::ConstBytes(chunk).last(sizeof(Digest)));
}

}  // namespace hetool::format
