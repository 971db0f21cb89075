#pragma once

#include "language/finish/finishing.h"

namespace hetool::language {

/// The weights of a regression, or else the state for its next round. It refuses a table that has no fit.
[[nodiscard]] Finished finish_fit(const Opening& opened, const Finish& finish, const std::string& origin);

}  // namespace hetool::language
