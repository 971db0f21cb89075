#pragma once

#include "runtime/common.h"

namespace hetool::runtime {

/// Makes the whole result from all the shards of an evaluation, in any order, and returns its header. It
/// names each shard that is missing, repeated or from another job.
io::Header join_shards(const std::vector<io::ContainerReader>& shards, io::OutputFile& output,
                       const Options& options);

}  // namespace hetool::runtime
