#pragma once

#include "circuit/computation.h"
#include "commands.h"
#include "io/container.h"
#include "io/table/table_reader.h"
#include "io/table/table_spool.h"

/// How the subcommands open what the command line names.
namespace hetool::cli {

/// Refuses standard input twice over, and an output that would replace a key or one of the inputs.
void check_paths(const std::vector<std::string>& inputs, const std::string& output);

/// Opens a key of one of `kinds`, and warns if it is weak. It unlocks a protected one, and asks for the
/// passphrase unless a file is named.
[[nodiscard]] io::ContainerReader open_key(const std::string& path, const std::vector<io::FileKind>& kinds,
                                           std::string_view command,
                                           const std::optional<std::string>& passphrase_file = {});

/// `expected` are the inputs of the circuit. The modulus is that of the type `mod`, or 0.
[[nodiscard]] TableOptions table_options(const TableArguments& arguments,
                                         const std::vector<ColumnSpec>& expected, Word residue_modulus);
/// Asks for the columns that a computation reads.
void want_inputs(TableOptions& options, const Computation& computation, Word residue_modulus);

/// These three fit the ranges that --fit-ranges leaves open. The last two say that those become public.
[[nodiscard]] Table read_table_file(const std::string& path, const TableOptions& options);
void spool_table_file(const std::string& path, const TableOptions& options, TableSpool& spool);
/// Those of all the tables, each once.
[[nodiscard]] std::vector<ColumnSpec> columns_of_files(const std::vector<std::string>& paths,
                                                       const TableOptions& options);

/// Refuses a column that a flag names, and that is not among `found`.
void require_column(std::string_view flag, const std::string& name, const std::vector<ColumnSpec>& found);
void require_declared_columns(const TableOptions& options, const std::vector<ColumnSpec>& found);

/// For a table that was secret, so a new file is its owner's alone.
[[nodiscard]] io::OutputFile open_table_file(const std::string& path);
/// As CSV or JSON, and commits it.
void write_table_file(const Table& table, io::OutputFile& output, bool json);

}  // namespace hetool::cli
