#pragma once

#include <map>

#include "circuit/real/interval.h"
#include "circuit/table.h"

namespace hetool {

/// Finds ranges for the columns that have been read with `ColumnType::unfitted`. Those of one name share one.
class RangeFitter {
 public:
  void observe(const Table& block);

  /// Rounded outward to one digit of its width, so that it tells little of any value. Another type stays.
  [[nodiscard]] ColumnType fitted(const ColumnSpec& column) const;

 private:
  std::map<std::string, Interval> extremes_;
};

}  // namespace hetool
