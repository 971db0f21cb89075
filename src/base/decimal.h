#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "base/word.h"

namespace hetool {

/// Nothing unless the whole text is decimal digits, of a number that fits a word.
[[nodiscard]] inline std::optional<Word> parse_decimal(std::string_view text) {
  Word number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, number);
  if (status != std::errc() || stop != end) return std::nullopt;
  return number;
}

}  // namespace hetool
