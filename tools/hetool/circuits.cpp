#include "circuits.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "circuit/netlist/netlist.h"
#include "format/container.h"

namespace hetool::cli {
namespace {

constexpr std::size_t kRecognisedBytes = std::size_t{1} << 16;

bool exists(const std::string& path) {
  std::error_code absent;
  return std::filesystem::exists(path, absent) && !std::filesystem::is_directory(path, absent);
}

}  // namespace

bool names_builtin(const std::string& name) { return is_builtin(name) && !exists(name); }

Computation open_circuit(const std::string& name, const Settings& settings) {
  // A mistyped name is bad usage, and a missing file is not.
  const bool is_path = name == io::kStandardStream || name.find_first_of("./") != std::string::npos;
  if (!exists(name) && (is_builtin(name) || !is_path)) return builtin_computation(name, settings);
  io::InputFile file(name);
  return read_circuit(file);
}

Computation parse_inline(const std::string& text) {
  return program::parse(kInlineName, text, program::Inputs::from_files);
}

bool looks_like_circuit(io::InputFile& file) {
  return !io::is_container(file) &&
         (file.name().ends_with(".he") || netlist::recognise(file.name(), file.read_start(kRecognisedBytes)));
}

Computation read_circuit(io::InputFile& file) {
  // An error in a program shows its line, which must not be a row of private data.
  const bool is_table = file.name().ends_with(".csv") || file.name().ends_with(".tsv");
  if (is_table || io::is_container(file))
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected a circuit, found {}", file.name(),
                            io::is_key_file(file) ? "a key" : "a table"),
                "the circuit, or -e and a program, comes before the tables");
  // One byte past a program's limit is enough to refuse it.
  if (std::string start = file.read_start(program::kMaxProgramBytes + 1);
      file.name().ends_with(".he") || !netlist::recognise(file.name(), start))
    return read_computation(file.name(), std::move(start));
  if (file.available(kMaxCircuitFileBytes + 1) > kMaxCircuitFileBytes)
    throw Error(ExitCode::bad_input,
                fmt::format("{}: a circuit's file has at most {} bytes", file.name(), kMaxCircuitFileBytes),
                "split the circuit");
  return read_computation(file.name(), file.read_start(kMaxCircuitFileBytes));
}

void require_builtin_for(const Settings& settings, const std::vector<std::string>& names) {
  if (!settings.empty() && std::ranges::none_of(names, names_builtin))
    throw Error(ExitCode::bad_input,
                fmt::format("--set {}: only built-in circuits have settings", settings.begin()->first),
                "give a program its constants in a table of one row, with --public");
}

}  // namespace hetool::cli
