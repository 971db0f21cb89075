#pragma once

#include "search/request.h"

/// The columns that a chain of circuits takes, in any scheme.
namespace hetool::plan {

/// NAME.column is a table's `column` when it is encrypted.
[[nodiscard]] std::string without_label(const std::string& name);

/// Notes in `purpose` a column that someone has to encrypt. Without a declared type, the request gives it
/// one.
ColumnSpec record_input(const std::string& name, std::optional<ColumnType> type, const Request& request,
                        ParameterSpec& purpose);

/// For the last circuit of `purpose`.
[[nodiscard]] Error type_mismatch(const ColumnSpec& wanted, const ColumnType& found,
                                  const ParameterSpec& purpose);

}  // namespace hetool::plan
