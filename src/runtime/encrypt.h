#pragma once

#include "circuit/table.h"
#include "runtime/common.h"

namespace hetool::runtime {

/// `key` is a public or a secret key. A table of one row fills every slot, so that it pairs with any row.
/// Returns the output's header.
io::Header encrypt_table(const io::ContainerReader& key, const Table& table, io::OutputFile& output,
                         const Options& options);

}  // namespace hetool::runtime
