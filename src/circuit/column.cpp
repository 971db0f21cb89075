#include "circuit/column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/decimal.h"
#include "base/error.h"

namespace hetool {
namespace {

using Kind = ColumnType::Kind;

constexpr std::array<std::pair<Kind, std::string_view>, 3> kPrefixes{
    {{Kind::unsigned_integer, "u"}, {Kind::signed_integer, "i"}, {Kind::hex, "hex"}}};

char fold(char letter) {
  if (letter == ' ') return '_';
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

}  // namespace

ColumnType ColumnType::parse(std::string_view text) {
  if (text == "bool") return {};
  for (const auto& [kind, prefix] : kPrefixes) {
    if (!text.starts_with(prefix)) continue;
    const std::size_t bits = parse_decimal(text.substr(prefix.size())).value_or(0);
    if (bits >= 1 && bits <= kMaxColumnBits) return {kind, bits};
  }
  throw Error(ExitCode::bad_input, fmt::format("\"{}\" is not a column type", text),
              fmt::format("the types are bool, uN, iN and hexN, where N is 1 to {} bits", kMaxColumnBits));
}

std::string ColumnType::to_string() const {
  for (const auto& [prefixed_kind, prefix] : kPrefixes)
    if (kind == prefixed_kind) return fmt::format("{}{}", prefix, bits);
  return "bool";
}

ColumnSpec ColumnSpec::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0 || colon > kMaxNameBytes)
    throw Error(ExitCode::bad_input, fmt::format("expected NAME:TYPE, found \"{}\"", text),
                fmt::format("for example block:hex64, with a name of at most {} bytes", kMaxNameBytes));
  return {std::string(text.substr(0, colon)), ColumnType::parse(text.substr(colon + 1))};
}

bool names_match(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, fold, fold);
}

}  // namespace hetool
