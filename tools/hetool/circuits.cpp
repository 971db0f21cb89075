#include "circuits.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "circuit/netlist/netlist.h"
#include "compile/computation.h"
#include "format/container.h"
#include "language/syntax/parser.h"
#include "sql_tables.h"

namespace hetool::cli {
namespace {

constexpr std::size_t kRecognisedBytes = std::size_t{1} << 16;

bool exists(const std::string& path) {
  std::error_code absent;
  return std::filesystem::exists(path, absent) && !std::filesystem::is_directory(path, absent);
}

}  // namespace

bool names_builtin(const std::string& name) { return compile::is_builtin(name) && !exists(name); }

compile::Computation open_circuit(const std::string& name, const BuiltinOptions& settings) {
  // A mistyped name is bad usage, and a missing file is not.
  const bool is_path = name == os::kStandardStream || name.find_first_of("./") != std::string::npos;
  if (!exists(name) && (compile::is_builtin(name) || !is_path))
    return compile::builtin_computation(name, settings);
  os::InputFile file(name);
  return read_circuit(file);
}

compile::Computation parse_inline(const std::string& text) {
  return language::parse(kInlineName, text, language::Inputs::from_files);
}

bool looks_like_circuit(os::InputFile& file) {
  return !format::is_container(file) &&
         (file.name().ends_with(".he") || netlist::recognise(file.name(), file.read_start(kRecognisedBytes)));
}

compile::Computation read_circuit(os::InputFile& file) {
  if (names_sql(file.name()))
    throw Error(ExitCode::bad_input, file.name() + ": expected a circuit, found SQL",
                "give paramgen a schema with --schema, and queries with --query");
  // An error in a program shows its line, which must not be a row of private data.
  const bool is_table = file.name().ends_with(".csv") || file.name().ends_with(".tsv");
  if (is_table || format::is_container(file))
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected a circuit, found {}", file.name(),
                            format::is_key_file(file) ? "a key" : "a table"),
                "the circuit, or -e and a program, comes before the tables");
  // One byte past a program's limit is enough to refuse it.
  if (std::string start = file.read_start(language::kMaxProgramBytes + 1);
      file.name().ends_with(".he") || !netlist::recognise(file.name(), start))
    return compile::read_computation(file.name(), std::move(start));
  if (file.available(compile::kMaxCircuitFileBytes + 1) > compile::kMaxCircuitFileBytes)
    throw Error(
        ExitCode::bad_input,
        fmt::format("{}: a circuit's file has at most {} bytes", file.name(), compile::kMaxCircuitFileBytes),
        "split the circuit");
  return compile::read_computation(file.name(), file.read_start(compile::kMaxCircuitFileBytes));
}

void require_builtin_for(const BuiltinOptions& settings, const std::vector<std::string>& names) {
  if (!settings.empty() && std::ranges::none_of(names, names_builtin))
    throw Error(ExitCode::bad_input,
                fmt::format("--set {}: only built-in circuits have settings", settings.begin()->first),
                "give a program its constants in a table of one row, with --public");
}

}  // namespace hetool::cli
