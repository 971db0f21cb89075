#include "base/byte_size.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>

namespace hetool {

std::string format_bytes(std::uint64_t bytes) {
  auto amount = static_cast<double>(bytes) / 1000;
  for (const char* unit : {"kB", "MB", "GB"}) {
    if (amount < 1000) return fmt::format("{:.1f} {}", amount, unit);
    amount /= 1000;
  }
  return fmt::format("{:.1f} TB", amount);
}

std::optional<std::uint64_t> parse_bytes(std::string_view text) {
  double amount = 0;
  const auto [stop, status] =
      std::from_chars(text.data(), text.data() + text.size(), amount, std::chars_format::fixed);
  if (status != std::errc()) return std::nullopt;
  text.remove_prefix(stop - text.data());
  if (text.starts_with(' ')) text.remove_prefix(1);
  std::string unit;
  for (const unsigned char letter : text) unit += static_cast<char>(std::tolower(letter));

  if (!unit.empty() && unit != "b") {
    const std::size_t prefix = std::string_view("kmgt").find(unit[0]);
    const std::string rest = unit.substr(1);
    if (prefix == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib"))
      return std::nullopt;
    amount *= std::pow(rest == "b" ? 1000 : 1024, prefix + 1);
  }
  if (amount >= 1 && amount <= 0x1p62) return std::llround(amount);
  return std::nullopt;
}

}  // namespace hetool
