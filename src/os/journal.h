#pragma once

#include <vector>

#include "base/digest.h"
#include "os/descriptor.h"

namespace hetool::os {

/// The latest of a series of records of one size, kept in a file after its first `start` bytes and never
/// whole in memory. A record never overwrites the one before it, so a kill at any moment leaves one of the
/// two. Nothing is flushed: after a power failure a checksum decides.
class Journal {
 public:
  /// Finds the latest record that has the same `subject`. It keeps a reference to the file.
  Journal(const Descriptor& file, std::uint64_t start, const Digest& subject);

  /// The size of the latest record, in words; 0 if there is none.
  [[nodiscard]] std::size_t size() const { return latest_.size; }
  /// Where another journal may start, once this one has a record.
  [[nodiscard]] std::uint64_t end() const { return slot_position(2, size()); }

  /// From the latest record, starting at its word `first`.
  void read(std::size_t first, std::span<Word> words) const;
  void write(const std::vector<std::span<const Word>>& pieces);

 private:
  /// Two of these come first, and then their records. They take turns.
  struct Entry {
    Word serial = 0;
    Word size = 0;
    Digest digest{};
  };

  [[nodiscard]] bool is_whole(const Entry& entry) const;
  [[nodiscard]] std::uint64_t slot_position(std::size_t slot, std::size_t words) const {
    return start_ + 2 * sizeof(Entry) + slot * words * sizeof(Word);
  }
  [[nodiscard]] std::uint64_t position_of(const Entry& entry) const {
    return slot_position(entry.serial % 2, entry.size);
  }

  const Descriptor* file_;
  std::uint64_t start_;
  Digest subject_;
  Entry latest_;
};

}  // namespace hetool::os
