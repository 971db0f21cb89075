#pragma once

#include "language/finish/finishing.h"
#include "language/interpret/ball.h"

namespace hetool::language {

/// The value of each cell in its own units. One that is whole has no error, unless that is too large to
/// round.
[[nodiscard]] std::vector<Ball> cell_values(const Opening& opened, const Finish& finish);

/// The outputs of a program. A real gets the digits that the errors of the cells leave right.
[[nodiscard]] Finished finish_formula(const Opening& opened, const Finish& finish, const std::string& origin);

}  // namespace hetool::language
