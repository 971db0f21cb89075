#include "flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/byte_size.h"
#include "base/decimal.h"
#include "base/error.h"
#include "schemes/registry.h"

namespace hetool::cli {
namespace {

constexpr double kMaxSecurityBits = 1024;

}  // namespace

Word read_integer(std::string_view flag, const std::string& text, Word low, Word high, const char* hint) {
  const std::optional<Word> number = parse_decimal(text);
  if (number && *number >= low && *number <= high) return *number;
  throw Error(ExitCode::bad_input,
              fmt::format("{}: expected a whole number from {} to {}, found \"{}\"", flag, low, high, text),
              hint);
}

Word read_count(std::string_view flag, const std::string& text, const char* hint) {
  if (const std::optional<Word> number = parse_decimal(text)) return *number;
  throw Error(ExitCode::bad_input,
              fmt::format("{}: expected a whole number from 0 to 2^64 - 1, found \"{}\"", flag, text), hint);
}

double read_real(std::string_view flag, const std::string& text, const char* hint) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, number);
  if (status != std::errc() || stop != end || !std::isfinite(number))
    throw Error(ExitCode::bad_input, fmt::format("{}: expected a number, found \"{}\"", flag, text), hint);
  return number;
}

std::optional<int> read_precision(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  return static_cast<int>(
      read_integer("--precision", *text, 0, kMaxPrecision, "each 10 bits are three decimal places"));
}

std::optional<std::uint64_t> read_max_memory(const std::string& text) {
  if (text == "unlimited") return std::nullopt;
  if (const std::optional<std::uint64_t> bytes = parse_bytes(text)) return bytes;
  throw Error(ExitCode::bad_input, fmt::format("--max-memory: expected a size, found \"{}\"", text),
              "for example 512M, 1.5G or unlimited");
}

double read_security(const std::string& text) {
  const char* hint = "give the security in bits; 128 is usual";
  const double bits = read_real("--security", text, hint);
  if (bits >= 1 && bits <= kMaxSecurityBits) return bits;
  throw Error(ExitCode::bad_input,
              fmt::format("--security: expected 1 to {}, found {}", kMaxSecurityBits, bits), hint);
}

double read_sigma(const std::string& text) {
  return read_real("--sigma", text, "the usual standard deviation is 3.2");
}

SecretDistribution read_secret(const std::string& text) {
  try {
    return SecretDistribution::parse(text);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("--secret: {}", error.what()), error.hint());
  }
}

std::size_t read_name(std::string_view flag, const std::string& text,
                      std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected {} or {}, found \"{}\"", flag,
                            fmt::join(names.first(names.size() - 1), ", "), names.back(), text),
                "the command's --help says what each is");
  return found - names.begin();
}

std::string read_scheme_name(const std::string& text) {
  std::vector<std::string_view> names = schemes::names();
  // The first has a second name.
  names.insert(names.begin() + 1, "fv");
  const std::size_t position = read_name("--scheme", text, names);
  return std::string(names[position == 1 ? 0 : position]);
}

}  // namespace hetool::cli
