#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands.h"
#include "compile/computation.h"
#include "csv/table_reader.h"
#include "csv/table_spool.h"
#include "csv/table_writer.h"
#include "csv/type_guesser.h"
#include "format/container.h"

/// How the subcommands open what the command line names.
namespace hetool::cli {

struct InputName {
  std::string label;
  std::string path;
  bool is_public = false;
};

/// NAME=FILE, unless a file has that very name.
[[nodiscard]] std::vector<InputName> split_labels(const std::vector<std::string>& arguments, bool are_public);

/// Refuses to write where one of the inputs is.
void require_no_input_at(const std::vector<std::string>& inputs, const std::string& written);
/// Refuses standard input twice over, and an output that would replace a key or one of the inputs.
void check_paths(const std::vector<std::string>& inputs, const std::string& output);

/// Opens a key of one of `kinds`. A weak one gets a warning, or is refused.
[[nodiscard]] format::ContainerReader open_key(const std::string& path,
                                               const std::vector<format::FileKind>& kinds,
                                               std::string_view command, bool allow_weak = true);
/// Unlocks a key if it is protected, and returns its passphrase. It asks for that unless a file is named.
Passphrase unlock_key(format::ContainerReader& key, const std::optional<std::string>& passphrase_file);
/// Both, for a secret key.
[[nodiscard]] format::ContainerReader open_secret_key(const std::string& path, std::string_view command,
                                                      const std::optional<std::string>& passphrase_file);

/// `expected` are the inputs of the circuit. The modulus is that of the type `mod`, or 0.
[[nodiscard]] csv::TableOptions table_options(const TableArguments& arguments,
                                              const std::vector<ColumnSpec>& expected, Word residue_modulus);
/// Asks for the columns that a computation reads.
void want_inputs(csv::TableOptions& options, const compile::Computation& computation, Word residue_modulus);

/// It leaves the ranges of --fit-ranges open.
[[nodiscard]] Table read_table_file(const std::string& path, const csv::TableOptions& options);
void observe_table_file(const std::string& path, const csv::TableOptions& options, csv::TypeGuesser& guesser);
/// These two fit those ranges, and say that they become public.
void spool_table_file(const std::string& path, const csv::TableOptions& options, csv::TableSpool& spool);
/// Those of all the tables, each once. `is_usable` tells whether the circuits can bear some types.
[[nodiscard]] std::vector<ColumnSpec> columns_of_files(
    const std::vector<std::string>& paths, const csv::TableOptions& options,
    const std::function<bool(const std::vector<ColumnSpec>&)>& is_usable);

/// Refuses a column that a flag names, and that is not among `found`.
void require_column(std::string_view flag, const std::string& name, const std::vector<ColumnSpec>& found);
void require_declared_columns(const csv::TableOptions& options, const std::vector<ColumnSpec>& found);

/// For a table that was secret, so a new file is its owner's alone.
[[nodiscard]] os::OutputFile open_table_file(const std::string& path);
[[nodiscard]] csv::TablePrinter printer_for(os::OutputFile& output, bool json);

}  // namespace hetool::cli
