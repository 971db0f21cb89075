#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "params/parameters.h"

/// The parameter sets from papers that are built in.
namespace hetool::cli {

/// Refuses an unknown name.
[[nodiscard]] Parameters find_preset(const std::string& name);
[[nodiscard]] std::vector<std::string_view> preset_names();
void list_presets(bool json);

}  // namespace hetool::cli
