#pragma once

#include <string>
#include <vector>

#include "csv/table_spool.h"
#include "engine/options.h"
#include "format/container.h"

namespace hetool::runtime {

/// For the spool of a table that is to be encrypted.
[[nodiscard]] std::size_t block_rows_for(const Parameters& parameters);

/// `key` is a public or a secret key. A table of one row fills every slot, so that it pairs with any row.
/// `bit_columns` are encrypted bit by bit, as are those that the parameters name. Returns the output's
/// header.
format::Header encrypt_table(const format::ContainerReader& key, const csv::TableSpool& table,
                             const std::vector<std::string>& bit_columns, os::OutputFile& output,
                             const engine::Options& options);

}  // namespace hetool::runtime
