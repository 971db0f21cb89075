#pragma once

#include "circuit/circuit.h"

/// A block cipher in counter mode, which an evaluation strips under encryption (Lepoint and Naehrig 2014,
/// section 4.2). The bits of a row lie end to end, and are added to as many blocks of key stream as they
/// need.
namespace hetool::transcipher {

constexpr std::size_t kKeyBits = 128;
constexpr const char* kCipherNames = "simon64-128, simon128-128 or aes128";

struct Cipher {
  std::string_view name;
  std::size_t block_bits;
  /// On a public counter.
  std::size_t depth;
  /// Rows fill whole blocks, one after the other, so any library's counter mode can read or write them.
  bool is_standard;

  /// One key encrypts 2^this blocks at most. Key stream tells itself from random with the advantage
  /// blocks^2 / 2^(block bits + 1), which is then 2^-17 or 2^-33.
  [[nodiscard]] std::size_t limit_bits() const { return 3 * block_bits / 8; }
  /// The key stream of one block: takes its counter and the key.
  [[nodiscard]] Circuit key_stream() const;
};

/// Null for any other name than those.
[[nodiscard]] const Cipher* find_cipher(std::string_view name);

/// Where a column lies: in which upload, and from which bit of a row on.
struct Placement {
  std::size_t upload = 0;
  std::size_t first_bit = 0;
};

/// One block of each row of an upload.
struct Block {
  std::size_t upload = 0;
  std::size_t index = 0;

  auto operator<=>(const Block&) const = default;
};

struct Stripping {
  /// It has the inputs that it had, of which those that were placed now take their bits as they were
  /// uploaded, in the clear. The key follows, and then the counter of each of `blocks`.
  Circuit circuit;
  std::vector<Block> blocks;
};

enum class Stream {
  exact,
  /// For planning only: as noisy as any placement.
  noisiest
};

/// `placements` has an entry for each input port of a circuit on bits.
[[nodiscard]] Stripping strip_first(const Circuit& circuit, const Cipher& cipher,
                                    const std::vector<std::optional<Placement>>& placements,
                                    Stream stream = Stream::exact);

}  // namespace hetool::transcipher
