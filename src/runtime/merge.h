#pragma once

#include <vector>

#include "engine/options.h"
#include "format/container.h"

namespace hetool::runtime {

/// Stacks one or more encrypted tables, in order. They have one key, and the same columns in any order. Or it
/// makes the whole result from all the shards of an evaluation, in any order, and names each that is missing,
/// repeated or from another job. It needs no key, and stacking adds no noise. With eval.key, it fills batches
/// where it can. Returns the output's header.
format::Header merge_tables(const std::vector<format::ContainerReader>& files, os::OutputFile& output,
                            const engine::Options& options, const format::ContainerReader* key = nullptr);

}  // namespace hetool::runtime
