#pragma once

#include "runtime/common.h"

namespace hetool::runtime {

/// Stacks one or more encrypted tables, in order. They have one key, and the same columns in any order.
/// It needs no key, and adds no noise. Returns the output's header.
io::Header stack_tables(const std::vector<io::ContainerReader>& tables, io::OutputFile& output,
                        const Options& options);

}  // namespace hetool::runtime
