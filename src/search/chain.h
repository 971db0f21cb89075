#pragma once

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
};

/// `rows` bounds how many the tables have, and `modulus` is that of the type `mod`.
[[nodiscard]] Chain follow_chain(const Request& request, const Range& rows, Word modulus);

/// NAME.column is a table's `column` when it is encrypted.
[[nodiscard]] std::string without_label(const std::string& name);

}  // namespace hetool::search
