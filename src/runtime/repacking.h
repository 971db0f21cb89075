#pragma once

#include "drivers/scheme.h"

/// Stacking that fills batches: the rows of part-filled ones that follow each other move together.
namespace hetool::runtime {

class Repacking {
 public:
  /// `columns` has for each table the position of each column of the stack. It keeps references to both.
  Repacking(const std::vector<format::ContainerReader>& tables,
            const std::vector<std::vector<std::size_t>>& columns);

  [[nodiscard]] std::size_t batches() const { return batches_.size(); }

  /// `stack` is the header of the tables as they would be stacked. Returns that of the output.
  format::Header write(format::Header stack, const format::ContainerReader& key, os::OutputFile& output,
                       const engine::Options& options) const;

 private:
  void add_batch(drivers::Piece whole);

  std::size_t slots_;
  std::vector<std::vector<drivers::Piece>> batches_;
  std::vector<std::uint64_t> segments_{0};
};

}  // namespace hetool::runtime
