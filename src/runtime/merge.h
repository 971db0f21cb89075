#pragma once

#include <vector>

#include "engine/options.h"
#include "format/container.h"

namespace hetool::runtime {

/// Stacks one or more encrypted tables, in order. They have one key, and the same columns in any order.
/// It needs no key, and adds no noise. Returns the output's header.
format::Header stack_tables(const std::vector<format::ContainerReader>& tables, os::OutputFile& output,
                            const engine::Options& options);

}  // namespace hetool::runtime
