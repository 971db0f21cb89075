#include "format/row_layout.h"

#include <algorithm>

#include "base/error.h"
#include "base/word.h"

namespace hetool::format {

RowLayout::RowLayout(const std::vector<std::uint64_t>& segments, std::size_t slots) : slots_(slots) {
  for (const std::uint64_t rows : segments) {
    if (segments_.empty() || segments_.back() % slots != 0) segments_.push_back(0);
    segments_.back() += rows;
  }
  for (const std::uint64_t rows : segments_)
    starts_.push_back({starts_.back().row + rows, starts_.back().batch + divide_rounding_up(rows, slots)});
}

std::size_t RowLayout::most_rows_in_batch() const { return std::min(slots_, std::ranges::max(segments_)); }

RowLayout::Batch RowLayout::batch(std::size_t index) const {
  ensure(index < batches(), "the table has such a batch");
  const auto next = std::ranges::upper_bound(starts_, index, {}, &Start::batch);
  const Start& start = *std::prev(next);
  const std::uint64_t first_row = start.row + (index - start.batch) * slots_;
  return {first_row, std::min(slots_, next->row - first_row)};
}

}  // namespace hetool::format
