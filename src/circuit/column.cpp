#include "circuit/column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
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

ColumnType ColumnType::residue(Word modulus) {
  return {Kind::residue, static_cast<std::size_t>(std::bit_width(modulus - 1)), modulus};
}

ColumnType ColumnType::parse(std::string_view text, Word modulus) {
  if (text == "bool") return {};
  if (text == "mod" && modulus != 0) return residue(modulus);
  if (text == "mod")
    throw Error(ExitCode::bad_input, "the type mod needs one plaintext modulus",
                "make parameters with hetool paramgen --depth L --plain-modulus T");
  for (const auto& [kind, prefix] : kPrefixes) {
    if (!text.starts_with(prefix)) continue;
    const std::size_t bits = parse_decimal(text.substr(prefix.size())).value_or(0);
    if (bits >= 1 && bits <= kMaxColumnBits) return {kind, bits};
  }
  throw Error(
      ExitCode::bad_input, fmt::format("\"{}\" is not a column type", text),
      fmt::format("the types are bool, mod, uN, iN and hexN, where N is 1 to {} bits", kMaxColumnBits));
}

std::string ColumnType::to_string() const {
  for (const auto& [prefixed_kind, prefix] : kPrefixes)
    if (kind == prefixed_kind) return fmt::format("{}{}", prefix, bits);
  return kind == Kind::residue ? "mod" : "bool";
}

ColumnSpec ColumnSpec::parse(std::string_view text, Word modulus) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0 || colon > kMaxNameBytes)
    throw Error(ExitCode::bad_input, fmt::format("expected NAME:TYPE, found \"{}\"", text),
                fmt::format("for example block:hex64, with a name of at most {} bytes", kMaxNameBytes));
  return {std::string(text.substr(0, colon)), ColumnType::parse(text.substr(colon + 1), modulus)};
}

bool names_match(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, fold, fold);
}

std::string fold_name(std::string name) {
  std::ranges::transform(name, name.begin(), fold);
  return name;
}

}  // namespace hetool
