#include "compile/builtins.h"

#include <fmt/format.h>

#include <cctype>
#include <optional>

#include "base/decimal.h"
#include "base/error.h"
#include "circuit/ciphers/simon.h"
#include "language/builtins/statistics.h"

namespace hetool::compile {
namespace {

struct Cipher {
  simon::Variant variant;
  simon::Direction direction;
};

/// SIMON-64/128 is simon64-128.
std::string canonical_name(std::string_view name) {
  std::string canonical;
  for (const char letter : name)
    if (letter != '-' || canonical != "simon")
      canonical += letter == '/' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return canonical;
}

std::optional<Cipher> find_cipher(std::string_view name) {
  const std::string canonical = canonical_name(name);
  for (const simon::Variant& variant : simon::variants())
    for (const simon::Direction direction : {simon::Direction::encrypt, simon::Direction::decrypt})
      if (simon::name(variant, direction) == canonical) return Cipher{variant, direction};
  return std::nullopt;
}

std::size_t parse_rounds(const std::string& text, std::size_t most) {
  const std::size_t rounds = parse_decimal(text).value_or(0);
  if (rounds < 1 || rounds > most)
    throw Error(ExitCode::bad_input, fmt::format("--set rounds: expected 1 to {}, found \"{}\"", most, text));
  return rounds;
}

}  // namespace

BuiltinOptions parse_settings(const std::vector<std::string>& assignments) {
  BuiltinOptions settings;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0)
      throw Error(ExitCode::bad_input, fmt::format("--set: expected NAME=VALUE, found \"{}\"", assignment),
                  "for example --set rounds=8");
    if (!settings.emplace(assignment.substr(0, equals), assignment.substr(equals + 1)).second)
      throw Error(ExitCode::bad_input,
                  fmt::format("--set: \"{}\" is given twice", assignment.substr(0, equals)));
  }
  return settings;
}

bool is_builtin(std::string_view name) { return find_cipher(name) || language::names_statistics(name); }

std::string builtin_name(std::string_view name) { return canonical_name(name); }

Circuit builtin_circuit(std::string_view name, const BuiltinOptions& settings) {
  const std::optional<Cipher> cipher = find_cipher(name);
  if (!cipher) {
    std::string names;
    for (const simon::Variant& variant : simon::variants())
      names += simon::name(variant, simon::Direction::encrypt) + ", ";
    throw Error(
        ExitCode::bad_input, fmt::format("there is no circuit \"{}\"", name),
        fmt::format(
            "the circuits are {}each of them with -decrypt, stats, logreg, and files: a program (.he), "
            "Bristol, BLIF or AIGER",
            names));
  }
  std::size_t rounds = cipher->variant.rounds;
  for (const auto& [setting, value] : settings) {
    if (setting != "rounds")
      throw Error(ExitCode::bad_input, fmt::format("--set: {} has no setting \"{}\"", name, setting),
                  "its one setting is rounds");
    rounds = parse_rounds(value, cipher->variant.rounds);
  }
  return simon::circuit(cipher->variant, cipher->direction, rounds);
}

}  // namespace hetool::compile
