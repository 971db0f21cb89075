#pragma once

#include <string_view>

namespace hetool {

[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace hetool
