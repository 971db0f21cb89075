#pragma once

#include <optional>
#include <vector>

#include "base/digest.h"
#include "io/descriptor.h"

namespace hetool::io {

/// The latest of a series of records, kept in a file after its first `start` bytes. A record never overwrites
/// the one before it, so a kill at any moment leaves one of the two. Nothing is flushed: after a power
/// failure a checksum decides.
class Journal {
 public:
  /// Only records with the same `subject` count. It keeps a reference to the file.
  Journal(const Descriptor& file, std::uint64_t start, const Digest& subject)
      : file_(&file), start_(start), subject_(subject) {}

  /// Before any `write`.
  [[nodiscard]] std::optional<std::vector<Word>> read();
  void write(std::span<const Word> record);

 private:
  /// Two of these come first, and take turns.
  struct Entry {
    Word serial = 0;
    /// In words, from the end of both entries.
    Word offset = 0;
    Word size = 0;
    Digest digest{};
  };

  [[nodiscard]] Digest digest_of(const Entry& entry, std::span<const Word> record) const;
  [[nodiscard]] std::uint64_t position_of(const Entry& entry) const {
    return start_ + 2 * sizeof(Entry) + entry.offset * sizeof(Word);
  }

  const Descriptor* file_;
  std::uint64_t start_;
  Digest subject_;
  Entry latest_;
};

}  // namespace hetool::io
