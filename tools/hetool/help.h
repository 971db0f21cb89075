#pragma once

#include "usage.h"

namespace hetool::cli {

/// In 80 columns, for `usage.tool` or one of its commands.
void print_help(const Usage& usage, const CommandUsage& command);

}  // namespace hetool::cli
