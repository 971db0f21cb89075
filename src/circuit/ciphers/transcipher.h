#pragma once

#include "circuit/ciphers/simon.h"

/// SIMON in counter mode, which an evaluation strips under encryption (Lepoint and Naehrig 2014,
/// section 4.2). The bits of a row lie end to end, and are added to as many blocks of key stream as they
/// need.
namespace hetool::transcipher {

constexpr std::size_t kKeyBits = 128;
constexpr const char* kCipherNames = "simon64-128 or simon128-128";

/// Null for any other name than those.
[[nodiscard]] const simon::Variant* find_cipher(std::string_view name);
/// One key encrypts 2^this blocks at most.
[[nodiscard]] std::size_t limit_bits(const simon::Variant& cipher);

/// The key stream of one block: takes its counter and the key.
[[nodiscard]] Circuit key_stream(const simon::Variant& cipher);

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
  /// For planning only: as noisy as any placement, since the low half of a block is a round ahead.
  noisiest
};

/// `placements` has an entry for each input port of a circuit on bits.
[[nodiscard]] Stripping strip_first(const Circuit& circuit, const simon::Variant& cipher,
                                    const std::vector<std::optional<Placement>>& placements,
                                    Stream stream = Stream::exact);

}  // namespace hetool::transcipher
