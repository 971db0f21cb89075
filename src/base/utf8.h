#pragma once

#include <string_view>

namespace hetool {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace hetool
