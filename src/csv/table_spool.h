#pragma once

#include <optional>
#include <vector>

#include "base/random.h"
#include "os/descriptor.h"
#include "table/table.h"

namespace hetool::csv {

/// Holds a table of any length in little memory, so that all of it is checked and counted before any is
/// encrypted. Past its first mebibyte it lies in a temporary file, under a key that only this object has.
class TableSpool {
 public:
  /// `block_rows` is a multiple of 64.
  explicit TableSpool(std::size_t block_rows);
  TableSpool(const TableSpool&) = delete;
  TableSpool& operator=(const TableSpool&) = delete;
  ~TableSpool();

  /// The rows before these fill whole blocks.
  void append(const Table& table);

  /// For a column whose range has been fitted.
  void set_type(std::size_t column, const ColumnType& type) { columns_.at(column).type = type; }

  [[nodiscard]] std::size_t block_rows() const { return block_rows_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] bool rows_skipped() const { return rows_skipped_; }
  [[nodiscard]] const std::vector<ColumnSpec>& columns() const { return columns_; }

  /// One block of a column. With `only_plane`, its other planes are empty. Threads may share it.
  [[nodiscard]] Column read(std::size_t block, std::size_t column,
                            std::optional<std::size_t> only_plane) const;

 private:
  /// A piece is one plane of one block.
  void append_piece(BitPlane words);
  [[nodiscard]] BitPlane read_piece(std::size_t index) const;
  void apply_key_stream(std::size_t index, BitPlane& words) const;

  std::size_t block_rows_;
  std::size_t rows_ = 0;
  bool rows_skipped_ = false;
  std::vector<ColumnSpec> columns_;
  /// The planes before each column, and then all.
  std::vector<std::size_t> first_planes_{0};

  std::size_t pieces_ = 0;
  std::vector<BitPlane> head_;
  os::Descriptor overflow_;
  Seed key_{};
};

}  // namespace hetool::csv
