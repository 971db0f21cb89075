#pragma once

#include "language/query/query.h"

/// What the key's holder computes in the clear, from all that a result opens.
namespace hetool::language {

/// Refuses a file whose table is not what its finish opens.
void require_fit(const Finish& finish, const std::vector<ColumnSpec>& columns, std::size_t rows,
                 const std::string& origin);

/// The answer or, before the last round, the state for the next.
[[nodiscard]] Table finished(const Table& opened, const Finish& finish, const std::string& origin);

/// Runs a summary's finish on made-up cells, so that a mistake in it shows before any work and with its
/// place.
void try_finish(const Query& query, const Finish& finish);

}  // namespace hetool::language
