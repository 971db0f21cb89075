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
                             const engine::Options& options, const std::optional<format::Round>& round = {});

/// The header of such a table, less the ids. It tells the size.
[[nodiscard]] format::Header fresh_header(const Parameters& parameters,
                                          const std::vector<ColumnSpec>& columns, std::size_t rows,
                                          const std::vector<std::string>& bit_columns, bool seeded);

}  // namespace hetool::runtime
