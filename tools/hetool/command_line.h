#pragma once

#include <functional>

#include "commands.h"

namespace hetool::cli {

struct Invocation {
  CommonArguments common;
  /// Empty if the command line asked only for help, completions or the version, which are then printed.
  std::function<void(const CommonArguments&)> command;
};

[[nodiscard]] Invocation parse_command_line(int argc, const char* const* argv);

}  // namespace hetool::cli
