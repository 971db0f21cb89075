#pragma once

#include <cstdint>
#include <vector>

namespace hetool::format {

constexpr std::size_t kMaxSegments = std::size_t{1} << 16;

/// Which rows of a table each batch holds. The rows come in segments, such as the tables that were stacked,
/// and each segment begins a new batch. A batch has its rows in its first slots.
class RowLayout {
 public:
  struct Batch {
    std::uint64_t first_row = 0;
    std::size_t rows = 0;
  };

  RowLayout() = default;
  /// A segment that ends with a full batch is joined to the next, so that layouts which agree are equal.
  RowLayout(const std::vector<std::uint64_t>& segments, std::size_t slots);

  [[nodiscard]] const std::vector<std::uint64_t>& segments() const { return segments_; }
  [[nodiscard]] std::uint64_t rows() const { return starts_.back().row; }
  [[nodiscard]] std::size_t batches() const { return starts_.back().batch; }
  [[nodiscard]] std::uint64_t unused_slots() const { return batches() * slots_ - rows(); }
  [[nodiscard]] Batch batch(std::size_t index) const;
  [[nodiscard]] std::size_t most_rows_in_batch() const;

 private:
  struct Start {
    std::uint64_t row = 0;
    std::size_t batch = 0;
  };

  std::size_t slots_ = 1;
  std::vector<std::uint64_t> segments_;
  /// The start of each segment, and then of what would follow.
  std::vector<Start> starts_{{}};
};

}  // namespace hetool::format
