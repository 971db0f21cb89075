#include "io/journal.h"

#include <sys/stat.h>

#include <algorithm>

namespace hetool::io {

Digest Journal::digest_of(const Entry& entry, std::span<const Word> record) const {
  return Hasher()
      .add_bytes(subject_)
      .add_number(entry.serial)
      .add_bytes(bytes_of(record.data(), record.size()))
      .finish();
}

std::optional<std::vector<Word>> Journal::read() {
  std::array<Entry, 2> entries{};
  struct stat status {};
  if (file_->read_at(start_, bytes_of(entries.data(), entries.size())) < sizeof entries ||
      fstat(file_->number(), &status) != 0)
    return std::nullopt;
  const Word most_words = status.st_size / sizeof(Word);
  std::ranges::sort(entries, std::greater<>(), &Entry::serial);
  for (const Entry& entry : entries) {
    if (entry.offset > most_words || entry.size > most_words) continue;
    std::vector<Word> record(entry.size);
    const Bytes bytes = bytes_of(record.data(), record.size());
    if (file_->read_at(position_of(entry), bytes) < bytes.size() || digest_of(entry, record) != entry.digest)
      continue;
    latest_ = entry;
    return record;
  }
  return std::nullopt;
}

void Journal::write(std::span<const Word> record) {
  Entry entry{latest_.serial + 1, record.size() <= latest_.offset ? 0 : latest_.offset + latest_.size,
              record.size()};
  entry.digest = digest_of(entry, record);
  file_->write_at(position_of(entry), bytes_of(record.data(), record.size()));
  file_->write_at(start_ + entry.serial % 2 * sizeof entry, bytes_of(&entry));
  latest_ = entry;
}

}  // namespace hetool::io
