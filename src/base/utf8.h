#pragma once

#include <string_view>

#include "base/secret.h"

namespace hetool {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

[[nodiscard]] bool is_utf8(std::string_view text);
/// The composed form of valid UTF-8, in which texts that look the same have the same bytes.
[[nodiscard]] SecretVector<char> to_nfc(std::string_view text);

}  // namespace hetool
