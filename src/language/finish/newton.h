#pragma once

#include "language/finish/model.h"

/// The key holder's part in a logistic fit by Newton's method.
namespace hetool::language {

/// `label` has the mean product of the label with each column, and then its second, third and fourth moments.
[[nodiscard]] Finished start_newton(const Design& design, Vector label, bool is_clear);

/// `cells` were computed from the state that came with `memo`.
[[nodiscard]] Finished continue_newton(const Finish& finish, const std::string& origin, const Memo& memo,
                                       const Measured& cells, bool is_clear);

}  // namespace hetool::language
