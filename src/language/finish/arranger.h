#pragma once

#include "language/query/finish.h"

namespace hetool::language {

/// Selects the rows of an answer as they come, puts them in order, and leaves the columns that have a name.
class Arranger {
 public:
  /// It keeps a reference to the finish.
  Arranger(const Finish& finish, const std::vector<ColumnSpec>& columns)
      : finish_(&finish), held_(blank_table(columns, 0)) {}

  void add(const Table& rows);
  /// The next rows of the answer. Where those have an order, none is certain before the end.
  [[nodiscard]] Table take(bool is_end);

 private:
  void sort(std::size_t kept_rows);

  const Finish* finish_;
  Table held_;
  /// The selected rows that `take` has passed, shown or not.
  std::size_t passed_ = 0;
};

}  // namespace hetool::language
