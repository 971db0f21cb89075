#include "job_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <variant>

#include "base/core_dumps.h"
#include "base/decimal.h"
#include "base/log.h"
#include "circuits.h"
#include "compile/binding.h"
#include "compile/computation.h"
#include "csv/range_fitter.h"
#include "files.h"
#include "flags.h"
#include "report.h"
#include "runtime/clear_evaluation.h"
#include "runtime/evaluate.h"
#include "runtime/file_checks.h"
#include "runtime/rounds.h"
#include "search/request.h"
#include "sql_tables.h"

namespace hetool::cli {
namespace {

std::string without_label(const std::string& name, const std::string& label) {
  const bool has_label = !label.empty() && names_match(name.substr(0, label.size() + 1), label + ".");
  return has_label ? name.substr(label.size() + 1) : name;
}

compile::Computation read_computation(const EvalArguments& arguments, const BuiltinOptions& settings) {
  if (arguments.program) return parse_inline(*arguments.program);
  require_builtin_for(settings, {arguments.words.front()});
  return open_circuit(arguments.words.front(), settings);
}

bool is_inline(const EvalArguments& arguments) { return arguments.program || arguments.sql; }

std::optional<SqlText> read_query(const EvalArguments& arguments) {
  if (!arguments.sql && (arguments.program || !names_sql(arguments.words.front()))) return std::nullopt;
  require_builtin_for(compile::parse_settings(arguments.settings), {});
  return arguments.sql ? SqlText{"--sql", *arguments.sql} : read_sql(arguments.words.front());
}

/// As `paramgen` does, so that `logreg` gives the same weights in the clear.
void fit_ranges(std::vector<engine::Input>& inputs, const compile::Computation& computation,
                const std::vector<std::string>& kept, Word residue_modulus) {
  csv::RangeFitter fitter;
  std::vector<ColumnSpec*> columns;
  for (engine::Input& input : inputs)
    if (auto* table = std::get_if<Table>(&input.content)) {
      fitter.observe(*table);
      for (Column& column : table->columns) columns.push_back(&column.spec);
    }
  fitter.fit(columns, [&] {
    return succeeds(
        [&] { return compile::bind(computation, kept, compile::sources_of(inputs), residue_modulus); });
  });
}

/// `recorded` are the inputs that the parameters were made for, which give their types to those that have
/// none.
void read_clear_inputs(const std::vector<InputName>& names, const compile::Computation& computation,
                       const EvalArguments& arguments, Word residue_modulus,
                       const std::vector<ColumnSpec>& recorded, std::vector<engine::Input>& inputs) {
  csv::TableOptions wanted = table_options(arguments.reading, {}, residue_modulus);
  want_inputs(wanted, computation, residue_modulus);
  wanted.kept = arguments.kept;
  for (const ColumnSpec& spec : recorded)
    if (!wanted.default_type &&
        (wanted.takes_numbers || std::ranges::any_of(wanted.untyped, [&spec](const std::string& name) {
           return names_match(name, spec.name);
         })))
      wanted.expected.push_back(spec);

  std::vector<ColumnSpec> found;
  for (const InputName& name : names) {
    csv::TableOptions options = wanted;
    for (ColumnSpec& spec : options.expected) spec.name = without_label(spec.name, name.label);
    for (std::vector<std::string>* columns : {&options.kept, &options.untyped})
      for (std::string& column : *columns) column = without_label(column, name.label);
    Table table = read_table_file(name.path, options);
    for (const Column& column : table.columns) found.push_back(column.spec);
    inputs.push_back({name.path, name.label, std::move(table), name.is_public});
  }
  require_declared_columns(wanted, found);
  fit_ranges(inputs, computation, arguments.kept, residue_modulus);
}

/// What the parameters record is the default for the circuits that they were made for.
BuiltinOptions with_recorded_settings(BuiltinOptions settings, const std::string& circuit,
                                      const Purpose& purpose) {
  if (std::ranges::count(purpose.circuits, circuit) == 0) return settings;
  for (const auto& recorded : compile::settings_for(circuit, purpose.options, purpose.circuits))
    if (settings.insert(recorded).second)
      logging::info("using --set {}={} from the parameters", recorded.first, recorded.second);
  return settings;
}

std::vector<InputName> files_of(const EvalArguments& arguments) {
  return split_labels({arguments.words.begin() + (is_inline(arguments) ? 0 : 1), arguments.words.end()},
                      false);
}

std::vector<InputName> all_tables_of(const EvalArguments& arguments) {
  std::vector<InputName> tables = files_of(arguments);
  for (const InputName& name : split_labels(arguments.public_tables, true)) tables.push_back(name);
  return tables;
}

}  // namespace

std::vector<std::string> paths_of(const EvalArguments& arguments, std::string_view command) {
  const auto lacks = [command](std::string_view what) {
    return Error(ExitCode::bad_input, fmt::format("{} needs {}", command, what),
                 fmt::format("see hetool {} --help", command));
  };
  if (!is_inline(arguments) && arguments.words.empty()) throw lacks("a circuit, or a program after -e");
  const std::vector<InputName> tables = all_tables_of(arguments);
  if (tables.empty()) throw lacks("at least one input table");
  std::vector<std::string> paths{arguments.key.value_or(""), arguments.schema.value_or(""),
                                 arguments.state.value_or("")};
  if (!is_inline(arguments) && !names_builtin(arguments.words.front()))
    paths.push_back(arguments.words.front());
  for (const InputName& name : tables) paths.push_back(name.path);
  return paths;
}

OpenJob open_in_clear(const EvalArguments& arguments, Word modulus) {
  const std::vector<InputName> tables = all_tables_of(arguments);
  const std::optional<SqlText> query = read_query(arguments);
  const SqlText declared = arguments.schema ? read_sql(*arguments.schema) : SqlText();
  const Tables schema =
      arguments.schema ? language::sql::read_schema(declared.origin, declared.text) : Tables();
  std::vector<engine::Input> inputs;
  if (query || arguments.schema)
    for (const InputName& name : tables) inputs.push_back(read_by_schema(name, schema, arguments.reading));
  compile::Computation computation =
      query ? bind_sql(*query, schema, inputs)
            : read_computation(arguments, compile::parse_settings(arguments.settings));
  if (!query && !arguments.schema) read_clear_inputs(tables, computation, arguments, modulus, {}, inputs);
  return {std::move(computation), std::move(inputs)};
}

EncryptedJob open_encrypted(const EvalArguments& arguments, std::string_view command) {
  const BuiltinOptions settings = compile::parse_settings(arguments.settings);
  const std::optional<SqlText> query = read_query(arguments);
  const bool is_builtin = !is_inline(arguments) && names_builtin(arguments.words.front());
  // A mistake in a file shows before any key is opened, but a built-in needs the key's settings.
  std::optional<compile::Computation> computation;
  if (!is_builtin && !query) computation = read_computation(arguments, settings);
  format::ContainerReader key = open_key(arguments.key.value(), {format::FileKind::eval_key}, command);
  const Parameters& parameters = key.header().parameters;
  if (is_builtin)
    computation = read_computation(
        arguments, with_recorded_settings(settings, compile::builtin_name(arguments.words.front()),
                                          parameters.purpose()));

  std::vector<engine::Input> inputs;
  for (const InputName& input : files_of(arguments)) {
    format::ContainerReader file{os::InputFile(input.path)};
    runtime::require_kind(file, {format::FileKind::table, format::FileKind::upload},
                          fmt::format("an input of {}", command));
    inputs.push_back({input.path, input.label, std::move(file)});
  }
  const std::vector<InputName> public_tables = split_labels(arguments.public_tables, true);
  if (query) {
    const Tables schema = tables_of(parameters);
    for (const InputName& name : public_tables)
      inputs.push_back(read_by_schema(name, schema, arguments.reading));
    computation = bind_sql(*query, schema, inputs);
  } else {
    read_clear_inputs(public_tables, computation.value(), arguments, parameters.crypto().residue_modulus(),
                      parameters.schema().columns, inputs);
  }
  if (arguments.state)
    if (os::InputFile state(*arguments.state); state.available(1) > 0)
      runtime::continue_from(format::ContainerReader(std::move(state)), computation.value(), inputs);
  return {{std::move(computation.value()), std::move(inputs)}, std::move(key)};
}

}  // namespace hetool::cli
