#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "circuit/builtin_options.h"
#include "circuit/circuit.h"

namespace hetool::compile {

[[nodiscard]] BuiltinOptions parse_settings(const std::vector<std::string>& assignments);

[[nodiscard]] bool is_builtin(std::string_view name);

/// The one spelling of a built-in, as parameters record it.
[[nodiscard]] std::string builtin_name(std::string_view name);

/// One of the ciphers. Refuses an unknown name, and a setting that the circuit does not have.
[[nodiscard]] Circuit builtin_circuit(std::string_view name, const BuiltinOptions& settings);

}  // namespace hetool::compile
