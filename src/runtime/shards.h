#pragma once

#include <vector>

#include "engine/options.h"
#include "format/container.h"

namespace hetool::runtime {

/// Makes the whole result from all the shards of an evaluation, in any order, and returns its header. It
/// names each shard that is missing, repeated or from another job.
format::Header join_shards(const std::vector<format::ContainerReader>& shards, os::OutputFile& output,
                           const engine::Options& options);

}  // namespace hetool::runtime
