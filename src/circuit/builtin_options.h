#pragma once

#include <map>
#include <string>

namespace hetool {
inline namespace circuit {

/// The values that `--set NAME=VALUE` gives to the built-ins.
using BuiltinOptions = std::map<std::string, std::string>;

}  // namespace circuit
}  // namespace hetool
