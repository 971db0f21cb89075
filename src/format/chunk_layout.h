#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/digest.h"
#include "format/folding.h"

namespace hetool::format {

/// Before a chunk's payload: its position and whether it is the last. After it: its SHA-256.
constexpr std::size_t kChunkPrefixBytes = 9;
constexpr std::size_t kChunkOverheadBytes = kChunkPrefixBytes + sizeof(Digest);

/// A chunk of an upload has so many rows, but for the last.
constexpr std::size_t kUploadChunkRows = std::size_t{1} << 16;

/// What a chunk holds: one ciphertext, or with no parts just bytes.
struct ChunkShape {
  rns::Basis limbs;
  std::size_t parts = 0;
  bool seeded = false;

  [[nodiscard]] std::size_t stored_parts() const { return seeded ? parts / 2 : parts; }
};

/// A header fixes the size and place of every chunk, so they can be read and written in any order.
///
/// A public key is one ciphertext. An evaluation key has the rows of each key that its header names. A table
/// is stored batch by batch, column by column, wire by wire, with a chunk for each plaintext modulus, or one
/// that they share. A folded batch has fewer chunks, and all chunks of its table have one size. Round 1 is
/// laid out as an evaluation key is. A part is laid out as its result, with a polynomial for each piece that
/// its party holds.
class ChunkLayout {
 public:
  explicit ChunkLayout(const Header& header);

  [[nodiscard]] std::uint64_t chunks() const { return start_of(batches_); }
  /// The size of all chunks. It saturates far above any real file's size.
  [[nodiscard]] std::uint64_t bytes() const;
  /// The position of a batch's first chunk.
  [[nodiscard]] std::uint64_t start_of(std::size_t batch) const;
  [[nodiscard]] std::uint64_t position(std::size_t batch, std::size_t column, std::size_t wire,
                                       std::size_t plain_prime) const;
  [[nodiscard]] Lane lane(std::size_t batch, std::size_t column, std::size_t wire) const;
  /// In an evaluation key, the position of a key's row.
  [[nodiscard]] std::uint64_t position(const KeyPurpose& key, std::size_t row) const {
    return key_starts_.at(key) + row;
  }

  struct Place {
    const ChunkShape* shape;
    /// From the start of the first chunk.
    std::uint64_t offset;
    std::uint64_t payload_bytes;
    /// In a table. A folded chunk has further wires.
    std::size_t batch;
    std::size_t column;
    std::size_t wire;
    /// The position of its plaintext modulus.
    std::size_t plain_prime;
  };
  [[nodiscard]] Place locate(std::uint64_t position) const;
  [[nodiscard]] std::vector<ColumnWire> wires_in(const Place& place) const;

 private:
  struct Run {
    ChunkShape shape;
    std::uint64_t payload_bytes;
    std::uint64_t first_chunk;
    std::uint64_t first_byte;
  };

  struct FoldedBatch {
    std::size_t batch;
    std::size_t fold;
    /// Its chunks end before this position.
    std::uint64_t end;
  };

  void add_folded(const Header& header);
  [[nodiscard]] std::size_t fold_of(std::size_t batch) const;
  void add_chunks(ChunkShape shape, std::uint64_t count, std::uint64_t payload_bytes);

  std::vector<Run> runs_;
  std::map<KeyPurpose, std::uint64_t> key_starts_;
  std::uint64_t chunks_per_batch_ = 0;
  std::uint64_t bytes_per_batch_ = 0;
  std::uint64_t batches_ = 1;
  std::size_t plain_primes_;
  std::vector<FoldedBatch> folded_;
  /// The wires of a folded batch, and where each column begins among them.
  std::vector<ColumnWire> folded_wires_;
  std::vector<std::size_t> first_folded_;
};

}  // namespace hetool::format
