#include "io/table/range_fitter.h"

#include "io/table/bit_slicing.h"

namespace hetool {

void RangeFitter::observe(const Table& block) {
  SecretVector<Word> cells;
  for (const Column& column : block.columns) {
    if (!column.spec.type.is_unfitted()) continue;
    Interval* range = nullptr;
    for (std::size_t row = 0; row < block.rows; ++row) {
      const Real value = real_at(column, row, row == 0, cells);
      if (range == nullptr)
        range = &extremes_.try_emplace(fold_name(column.spec.name), Interval{value, value}).first->second;
      if (!range->holds(value)) *range = range->joined({value, value});
    }
  }
}

ColumnType RangeFitter::fitted(const ColumnSpec& column) const {
  return column.type.is_unfitted() ? extremes_.at(fold_name(column.name)).type(1) : column.type;
}

}  // namespace hetool
