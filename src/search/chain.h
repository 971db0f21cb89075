#pragma once

#include <list>
#include <string>
#include <vector>

#include "compile/job.h"
#include "search/request.h"

namespace hetool::search {

/// The jobs of a request's circuits, with the columns followed from each to the next. No form is chosen yet.
struct Chain {
  std::vector<compile::Job> jobs;
  /// Those that someone has to encrypt.
  std::vector<ColumnSpec> columns;
  /// For a fit in rounds: a usual round after its first, and then the most demanding ones. Their jobs point
  /// to `variants`.
  std::vector<compile::Job> later_rounds;
  std::list<compile::Computation> variants;
};

/// `rows` bounds how many the tables have, and `modulus` is that of the type `mod`. With `on_reals`, all
/// cells are reals.
[[nodiscard]] Chain follow_chain(const Request& request, const Range& rows, Word modulus,
                                 bool on_reals = false);

/// NAME.column is a table's `column` when it is encrypted.
[[nodiscard]] std::string without_label(const std::string& name);

}  // namespace hetool::search
