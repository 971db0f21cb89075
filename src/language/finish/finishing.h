#pragma once

#include "language/query/query.h"

/// What the key's holder computes in the clear, from all that a result opens.
namespace hetool::language {

/// What a fit keeps from one round to the next. Only the key's holder may see it.
using Memo = SecretVector<double>;

struct Opening {
  Table table;
  /// For each cell that is a real, how far it may be off. In the clear there are none.
  std::vector<double> errors;
  Memo memo;
};

struct Finished {
  Table table;
  /// The table is not the answer, but the state for the next round.
  bool is_state = false;
  Memo memo;
  /// Why it falls short of what was asked.
  std::optional<Error> doubt;
  /// The columns that have fewer than three significant digits.
  std::vector<std::string> coarse;
};

/// Refuses a file whose table is not what its finish opens.
void require_fit(const Finish& finish, const std::vector<ColumnSpec>& columns, std::size_t rows,
                 const std::string& origin);

[[nodiscard]] Finished finished(const Opening& opened, const Finish& finish, const std::string& origin);

/// Runs a summary's finish on made-up cells, so that a mistake in it shows before any work and with its
/// place.
void try_finish(const Query& query, const Finish& finish);

}  // namespace hetool::language
