#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

/// Messages on standard error. Only one file includes spdlog, whose templates take seconds to compile
/// wherever they are used.
namespace hetool::logging {

enum class Level { debug, info, warn };

/// Sets the form of all messages, and the lowest level that is shown.
void set_up(Level lowest);
void write(Level level, std::string_view message);

template <typename... Values>
void debug(fmt::format_string<Values...> text, Values&&... values) {
  write(Level::debug, fmt::format(text, std::forward<Values>(values)...));
}

template <typename... Values>
void info(fmt::format_string<Values...> text, Values&&... values) {
  write(Level::info, fmt::format(text, std::forward<Values>(values)...));
}

template <typename... Values>
void warn(fmt::format_string<Values...> text, Values&&... values) {
  write(Level::warn, fmt::format(text, std::forward<Values>(values)...));
}

}  // namespace hetool::logging
