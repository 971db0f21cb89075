#include "csv/table_spool.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace hetool::csv {
namespace {

constexpr std::size_t kHeadBytes = std::size_t{1} << 20;

}  // namespace

TableSpool::TableSpool(std::size_t block_rows) : block_rows_(block_rows) {
  ensure(block_rows > 0 && block_rows % 64 == 0, "a block has whole words");
  SecretVector<Word> key(sizeof key_ / sizeof(Word));
  fill_secret_random(key);
  std::memcpy(key_.data(), key.data(), sizeof key_);
}

TableSpool::~TableSpool() { wipe_bytes(key_.data(), sizeof key_); }

void TableSpool::append(const Table& table) {
  ensure(rows_ % block_rows_ == 0, "only the last block is short");
  if (rows_ == 0) {
    columns_ = specs_of(table.columns);
    for (const ColumnSpec& spec : columns_) first_planes_.push_back(first_planes_.back() + spec.type.bits);
  }
  const std::size_t words = plane_words(block_rows_);
  for (std::size_t first = 0; first < plane_words(table.rows); first += words)
    for (const Column& column : table.columns)
      for (const BitPlane& plane : column.planes) {
        BitPlane piece(words);
        std::copy_n(&plane[first], std::min(words, plane.size() - first), piece.begin());
        append_piece(std::move(piece));
      }
  rows_ += table.rows;
  rows_skipped_ = table.rows_skipped;
}

Column TableSpool::read(std::size_t block, std::size_t column, std::optional<std::size_t> only_plane) const {
  Column result{columns_[column], std::vector<BitPlane>(columns_[column].type.bits)};
  for (std::size_t plane = 0; plane < result.planes.size(); ++plane)
    if (only_plane.value_or(plane) == plane)
      result.planes[plane] = read_piece(block * first_planes_.back() + first_planes_[column] + plane);
  return result;
}

void TableSpool::append_piece(BitPlane words) {
  const std::size_t index = pieces_++;
  if (index * words.size() * sizeof(Word) < kHeadBytes) return head_.push_back(std::move(words));
  if (!overflow_.is_open()) overflow_ = os::Descriptor::scratch();
  apply_key_stream(index, words);
  overflow_.write(os::bytes_of(words.data(), words.size()));
}

BitPlane TableSpool::read_piece(std::size_t index) const {
  if (index < head_.size()) return head_[index];
  BitPlane words(plane_words(block_rows_));
  const os::Bytes bytes = os::bytes_of(words.data(), words.size());
  ensure(overflow_.read_at((index - head_.size()) * bytes.size(), bytes) == bytes.size(),
         "the temporary file keeps what was written");
  apply_key_stream(index, words);
  return words;
}

void TableSpool::apply_key_stream(std::size_t index, BitPlane& words) const {
  BitPlane stream(words.size());
  SeedExpander(key_, index).fill(stream);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] ^= stream[i];
}

}  // namespace hetool::csv
