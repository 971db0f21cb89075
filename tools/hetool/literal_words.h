#pragma once

#include <span>
#include <string>
#include <vector>

#include "usage.h"

/// CLI11 reads meanings into values and operands: `[a]` is a list, `++` and `--` end the subcommand, and
/// `-o=FILE` has the value `=FILE`. So each reaches it behind a mark, which makes it an ordinary word.
namespace hetool::cli {

/// The arguments, with each value in a word of its own, and without the `--` that ends the flags.
[[nodiscard]] std::vector<std::string> mark_literals(std::span<const char* const> arguments,
                                                     const Usage& usage);

/// A marked word as it was typed.
[[nodiscard]] std::string without_mark(const std::string& word);
/// For a message that quotes such words.
[[nodiscard]] std::string without_marks(std::string message);

}  // namespace hetool::cli
