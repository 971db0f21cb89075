#pragma once

#include <map>

#include "circuit/circuit.h"

namespace hetool {

/// From `--set NAME=VALUE`.
using Settings = std::map<std::string, std::string>;

[[nodiscard]] Settings parse_settings(const std::vector<std::string>& assignments);

[[nodiscard]] bool is_builtin(std::string_view name);

/// The one spelling of a built-in, as parameters record it.
[[nodiscard]] std::string builtin_name(std::string_view name);

/// One of the ciphers. Refuses an unknown name, and a setting that the circuit does not have.
[[nodiscard]] Circuit builtin_circuit(std::string_view name, const Settings& settings);

}  // namespace hetool
