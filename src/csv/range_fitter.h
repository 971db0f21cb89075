#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "table/numbers/interval.h"
#include "table/table.h"

namespace hetool::csv {

/// The narrowest range of reals that holds these, and whose ends are on the ladder.
[[nodiscard]] ColumnType on_ladder(const Interval& values);

/// Finds ranges for the columns that have been read with `ColumnType::unfitted`. Those of one name share one.
///
/// A range is public. So its ends come from a fixed ladder: 0, and 1, 2 or 5 times a power of ten. And it
/// holds 0 where it can, which hides the end that is nearer to 0 altogether.
class RangeFitter {
 public:
  void observe(const Table& block);

  /// Gives each unfitted column its range. `is_usable` tells whether the circuit can bear the types that the
  /// columns have at that moment; without it, any will do.
  void fit(const std::vector<ColumnSpec*>& columns, const std::function<bool()>& is_usable = {}) const;

 private:
  std::map<std::string, Interval> extremes_;
};

}  // namespace hetool::csv
