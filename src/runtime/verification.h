#pragma once

#include <vector>

#include "compile/plan.h"

namespace hetool::runtime {

/// A damaged file is refused even where the damage is in what this run does not read: other wires and keys,
/// batches that an earlier run did, or the key of a run with no work. A shard looks only at its own batches
/// of a table.
void verify_unread_chunks(const std::vector<engine::Input>& inputs, const engine::Run& run,
                          const compile::Reads& reads);

}  // namespace hetool::runtime
