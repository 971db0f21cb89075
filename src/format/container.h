#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "format/chunk_layout.h"
#include "os/input_file.h"
#include "os/output_file.h"
#include "rlwe/ciphertext.h"

/// The one container for keys and encrypted tables; docs/formats.md has the layout. Threads may read or write
/// different chunks at the same time.
namespace hetool::format {

/// Whether the file starts as a key or an encrypted table does.
[[nodiscard]] bool is_container(os::InputFile& file);
/// Whether the file says that it is a key, whole or not.
[[nodiscard]] bool is_key_file(os::InputFile& file);

/// All that a file has before its chunks.
[[nodiscard]] std::string seal(const Header& header);
/// Whether a regular file can only be what a writer of a table or a shard left unfinished.
[[nodiscard]] bool is_unfinished_table(const std::string& path);
/// Whether a file starts as a container does, but not with those bytes.
[[nodiscard]] bool starts_as_another(const os::Descriptor& file, const std::string& sealed);
[[nodiscard]] std::uint64_t container_bytes(const Header& header);

class ContainerReader {
 public:
  /// Verifies the header and the file's size. Each chunk is verified as it is read.
  explicit ContainerReader(os::InputFile file);

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] std::uint32_t version() const { return version_; }
  [[nodiscard]] std::uint64_t bytes() const { return first_chunk_offset_ + layout_.bytes(); }
  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const Digest& header_digest() const { return header_digest_; }
  [[nodiscard]] const ChunkLayout& layout() const { return layout_; }
  /// Of the header and the checksums of all chunks. It verifies none of those.
  [[nodiscard]] Digest content_digest() const;

  [[nodiscard]] rlwe::Ciphertext read_ciphertext(std::uint64_t position) const;
  /// From now on each ciphertext passes through `amendment` as it is read, and has the noise of `columns`.
  using Amendment = std::function<void(std::uint64_t position, rlwe::Ciphertext&)>;
  void amend(std::vector<StoredColumn> columns, Amendment amendment) {
    header_.columns = std::move(columns);
    amendment_ = std::move(amendment);
  }

  /// A protected key needs this before its secret is read.
  void unlock(const Passphrase& passphrase);
  [[nodiscard]] rns::SmallPoly read_secret() const;
  /// The one chunk of a secret file.
  void read_key(os::Bytes key) const;
  void read_bytes(std::uint64_t position, os::Bytes payload) const;
  /// Checks the checksum of a chunk that is not needed.
  void verify(std::uint64_t position) const;

 private:
  [[nodiscard]] Header read_header();
  /// `read_payload` is given a function that reads the next piece, and hashes it.
  template <typename ReadPayload>
  void read_chunk(std::uint64_t position, ReadPayload read_payload) const;
  void check_chunk(bool holds, std::uint64_t position, std::string_view problem) const;

  os::InputFile file_;
  std::uint32_t version_ = 0;
  Digest header_digest_{};
  std::uint64_t first_chunk_offset_ = 0;
  Header header_;
  ChunkLayout layout_;
  std::optional<Lock> lock_;
  Amendment amendment_;
};

class ContainerWriter {
 public:
  ContainerWriter(os::OutputFile& file, const Header& header);

  [[nodiscard]] const ChunkLayout& layout() const { return layout_; }

  void write_ciphertext(std::uint64_t position, const rlwe::Ciphertext& ciphertext) const;
  /// The passphrase counts only if the header announces protection, whose salt has to be fresh.
  void write_secret(const rns::SmallPoly& secret, const Passphrase& passphrase = {}) const;
  void write_key(os::ConstBytes key, const Passphrase& passphrase) const;
  void write_bytes(std::uint64_t position, os::ConstBytes payload) const;
  /// Whether a partial file has the chunk from an earlier run.
  [[nodiscard]] bool holds(std::uint64_t position) const;

 private:
  /// `write_payload` is given a function that writes the next piece, and hashes it.
  template <typename WritePayload>
  void write_chunk(std::uint64_t position, WritePayload write_payload) const;

  const os::OutputFile* file_;
  std::optional<KeyDerivation> protection_;
  ChunkLayout layout_;
  Digest header_digest_{};
  std::uint64_t first_chunk_offset_ = 0;
};

}  // namespace hetool::format
