#include "runtime/binding.h"

#include <spdlog/spdlog.h>

#include <optional>
#include <set>

#include "base/error.h"
#include "circuit/program/lowering.h"

namespace hetool::runtime {
namespace {

std::string full_name(const Source& source, const ColumnSpec& column) {
  return source.label.empty() ? column.name : source.label + "." + column.name;
}

ColumnRef find_column(const std::string& name, const std::vector<Source>& sources, const std::string& user) {
  std::optional<ColumnRef> found;
  std::string offered;
  for (std::size_t source = 0; source < sources.size(); ++source)
    for (std::size_t column = 0; column < sources[source].columns.size(); ++column) {
      const ColumnSpec& spec = sources[source].columns[column];
      const std::string full = full_name(sources[source], spec);
      if (offered.size() < 200) offered += fmt::format("{}\"{}\"", offered.empty() ? "" : ", ", full);
      if (!names_match(name, spec.name) && !names_match(name, full)) continue;
      if (found)
        throw Error(ExitCode::bad_input,
                    fmt::format("{} takes one column \"{}\", but {} and {} both have it", user, name,
                                sources[found->source].file, sources[source].file),
                    "give each column once");
      found = {source, column};
    }
  if (!found)
    throw Error(ExitCode::bad_input,
                fmt::format("{} needs a column \"{}\", but the inputs have only {}", user, name, offered),
                "add the table that holds it");
  return *found;
}

/// A table that was cut down to one row is still not one row for all.
bool pairs_with_every_row(const Source& source) { return source.rows == 1 && !source.rows_skipped; }

void pair_rows(Binding& binding, const std::vector<Source>& sources) {
  std::set<std::size_t> used;
  for (const ColumnRef& input : binding.inputs) used.insert(input.source);
  const Source* leader = nullptr;
  for (const std::size_t index : used) {
    const Source& source = sources[index];
    if (pairs_with_every_row(source)) continue;
    if (leader != nullptr && (leader->rows_skipped || source.rows_skipped))
      throw Error(ExitCode::bad_input,
                  fmt::format("{} and {} cannot be paired: rows of {} were dropped by --skip-missing",
                              leader->file, source.file, source.rows_skipped ? source.file : leader->file),
                  "put the columns in one table, or fill in the missing cells");
    if (leader != nullptr && leader->rows != source.rows)
      throw Error(
          ExitCode::bad_input,
          fmt::format("{} has {} rows, but {} has {}", leader->file, leader->rows, source.file, source.rows),
          "tables must have the same number of rows, or one row to pair with all");
    leader = &source;
  }
  binding.rows = leader != nullptr ? leader->rows : 1;
  binding.rows_skipped = leader != nullptr && leader->rows_skipped;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (!used.contains(index))
      spdlog::info("{}: none of its columns is used", sources[index].file);
    else if (binding.rows > 1 && pairs_with_every_row(sources[index]))
      spdlog::info("{}: its one row pairs with each of {} rows", sources[index].file, binding.rows);
  }
}

}  // namespace

Circuit compile(const program::Program& program, const std::vector<Source>& sources) {
  return program::lower_to_integers(program, [&](const program::Expression& name) -> program::InputColumn {
    try {
      const ColumnRef ref = find_column(name.name, sources, "the program");
      return {sources[ref.source].columns[ref.column].type, sources[ref.source].range(ref.column)};
    } catch (const Error& error) {
      throw program.error_at(name.offset, error.what(), error.hint());
    }
  });
}

void keep_columns(Circuit& circuit, const std::vector<std::string>& names, const std::vector<Source>& sources,
                  bool bit_sliced) {
  for (const std::string& name : names) {
    const ColumnRef ref = find_column(name, sources, "--keep");
    const ColumnSpec& stored = sources[ref.source].columns[ref.column];
    const ColumnSpec spec{
        names_match(name, stored.name) ? stored.name : full_name(sources[ref.source], stored), stored.type};
    if (find_port(circuit.outputs(), spec.name) != nullptr)
      throw Error(ExitCode::bad_input,
                  fmt::format("--keep: the output has a column \"{}\" already", spec.name),
                  fmt::format("give its file as NAME=FILE, and keep NAME.{}", stored.name));
    if (spec.name.size() > kMaxNameBytes || circuit.outputs().size() == kMaxColumns)
      throw Error(ExitCode::bad_input,
                  fmt::format("--keep: a table has at most {} columns, with names of at most {} bytes",
                              kMaxColumns, kMaxNameBytes));
    const Port* input = find_port(circuit.inputs(), spec.name);
    const Range range = sources[ref.source].range(ref.column);
    if (input != nullptr)
      circuit.add_output(*input);
    else if (bit_sliced || spec.type.bits > kMaxIntegerBits)
      circuit.add_output({spec, circuit.add_input(spec)});
    else
      circuit.add_output({spec, {circuit.add_whole_input(spec, range)}, range});
  }
}

Binding bind_inputs(const Circuit& circuit, const std::vector<Source>& sources) {
  Binding binding;
  for (const Port& port : circuit.inputs()) {
    const ColumnRef ref = binding.inputs.emplace_back(find_column(port.spec.name, sources, circuit.name()));
    const ColumnType found = sources[ref.source].columns[ref.column].type;
    if (found != port.spec.type)
      throw Error(ExitCode::bad_input,
                  fmt::format("{}: column \"{}\": {} takes {}, found {}", sources[ref.source].file,
                              port.spec.name, circuit.name(), port.spec.type.to_string(), found.to_string()),
                  "run the circuit that the table was made for");
  }
  pair_rows(binding, sources);
  return binding;
}

}  // namespace hetool::runtime
