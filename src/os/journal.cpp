#include "os/journal.h"

#include <algorithm>

#include "base/error.h"

namespace hetool::os {

Journal::Journal(const Descriptor& file, std::uint64_t start, const Digest& subject)
    : file_(&file), start_(start), subject_(Hasher().add_bytes(subject).add_number(start).finish()) {
  std::array<Entry, 2> entries{};
  if (file.read_at(start, bytes_of(entries.data(), entries.size())) < sizeof entries) return;
  std::ranges::sort(entries, std::greater<>(), &Entry::serial);
  const auto whole = std::ranges::find_if(entries, [this](const Entry& entry) { return is_whole(entry); });
  if (whole != entries.end()) latest_ = *whole;
}

bool Journal::is_whole(const Entry& entry) const {
  constexpr Word kMostWords = Word{1} << 48;
  if (entry.size > kMostWords) return false;
  Hasher hasher;
  hasher.add_bytes(subject_).add_number(entry.serial);
  std::vector<Word> block(std::size_t{1} << 14);
  for (Word done = 0; done < entry.size; done += block.size()) {
    const Bytes bytes = bytes_of(block.data(), std::min(block.size(), entry.size - done));
    if (file_->read_at(position_of(entry) + done * sizeof(Word), bytes) < bytes.size()) return false;
    hasher.add_bytes(bytes);
  }
  return hasher.finish() == entry.digest;
}

void Journal::read(std::size_t first, std::span<Word> words) const {
  const Bytes bytes = bytes_of(words.data(), words.size());
  ensure(first <= size() && words.size() <= size() - first &&
             file_->read_at(position_of(latest_) + first * sizeof(Word), bytes) == bytes.size(),
         "a record holds what is read from it");
}

void Journal::write(const std::vector<std::span<const Word>>& pieces) {
  Entry entry{latest_.serial + 1};
  for (const std::span<const Word> piece : pieces) entry.size += piece.size();
  Hasher hasher;
  hasher.add_bytes(subject_).add_number(entry.serial);
  std::uint64_t position = position_of(entry);
  for (const std::span<const Word> piece : pieces) {
    const ConstBytes bytes = bytes_of(piece.data(), piece.size());
    hasher.add_bytes(bytes);
    file_->write_at(std::exchange(position, position + bytes.size()), bytes);
  }
  entry.digest = hasher.finish();
  file_->write_at(start_ + entry.serial % 2 * sizeof entry, bytes_of(&entry));
  latest_ = entry;
}

}  // namespace hetool::os
