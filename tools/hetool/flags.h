#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/secret_distribution.h"
#include "base/word.h"

/// The values of flags, from their text. Each refuses a bad one, and names the flag.
namespace hetool::cli {

[[nodiscard]] Word read_integer(std::string_view flag, const std::string& text, Word low, Word high,
                                const char* hint);
/// A whole number that something else will judge.
[[nodiscard]] Word read_count(std::string_view flag, const std::string& text, const char* hint);
[[nodiscard]] double read_real(std::string_view flag, const std::string& text, const char* hint);

[[nodiscard]] std::optional<int> read_precision(const std::optional<std::string>& text);
/// Nothing for "unlimited".
[[nodiscard]] std::optional<std::uint64_t> read_max_memory(const std::string& text);
[[nodiscard]] double read_security(const std::string& text);
[[nodiscard]] double read_sigma(const std::string& text);
[[nodiscard]] SecretDistribution read_secret(const std::string& text);

/// The position of a flag's value among the names that it takes.
std::size_t read_name(std::string_view flag, const std::string& text,
                      std::span<const std::string_view> names);
[[nodiscard]] std::string read_scheme_name(const std::string& text);

}  // namespace hetool::cli
