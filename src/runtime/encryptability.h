#pragma once

#include "engine/input.h"

namespace hetool::runtime {

/// Why a program that has run in the clear would be refused if its tables were encrypted, but for the public
/// ones. It makes the gates, and looks for no parameters.
[[nodiscard]] std::optional<Error> problem_under_encryption(const program::Analysis& in_clear,
                                                            const std::vector<std::string>& kept,
                                                            const std::vector<Input>& inputs, Word modulus);

}  // namespace hetool::runtime
