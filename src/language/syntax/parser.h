#pragma once

#include <string>

#include "language/query/query.h"

namespace hetool::language {

/// Reads a program, such as `output total = sum(age >= 65 ? pay : 0)`. `origin` names it in messages.
[[nodiscard]] Query parse(std::string origin, std::string text, Inputs inputs);

}  // namespace hetool::language
