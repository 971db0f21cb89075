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

void run_in_clear(const EvalArguments& arguments, const std::vector<InputName>& tables,
                  const std::string& path, bool json) {
  forbid_core_dumps();
  const Word modulus = arguments.plain_modulus ? read_integer("--plain-modulus", *arguments.plain_modulus, 2,
                                                              (Word{1} << kernels::kMaxPrimeBits) - 1,
                                                              "give that of the parameters")
                                               : search::kDefaultPlainModulus;
  const std::optional<SqlText> query = read_query(arguments);
  const SqlText declared = arguments.schema ? read_sql(*arguments.schema) : SqlText();
  const Tables schema =
      arguments.schema ? language::sql::read_schema(declared.origin, declared.text) : Tables();
  std::vector<engine::Input> inputs;
  if (query || arguments.schema)
    for (const InputName& name : tables) inputs.push_back(read_by_schema(name, schema, arguments.reading));
  const compile::Computation computation =
      query ? bind_sql(*query, schema, inputs)
            : read_computation(arguments, compile::parse_settings(arguments.settings));
  if (!query && !arguments.schema) read_clear_inputs(tables, computation, arguments, modulus, {}, inputs);
  os::OutputFile output = open_table_file(path);
  printer_for(output, json).finish(runtime::evaluate_in_clear(computation, arguments.kept, inputs, modulus));
  output.commit();
}

format::Shard read_shard(const std::string& text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const Word index = parse_decimal(text.substr(0, slash)).value_or(0);
  const Word count = parse_decimal(text.substr(std::min(slash + 1, text.size()))).value_or(0);
  if (index < 1 || index > count || count > format::kMaxShards)
    throw Error(ExitCode::bad_input,
                fmt::format("--shard: expected I/N, with I from 1 to N and N up to {}, found \"{}\"",
                            format::kMaxShards, text),
                "for example --shard 1/4");
  return {index - 1, count};
}

void run_encrypted(const EvalArguments& arguments, const std::vector<InputName>& files,
                   const std::string& path, const CommonArguments& common) {
  const BuiltinOptions settings = compile::parse_settings(arguments.settings);
  const std::optional<format::Shard> shard =
      arguments.shard ? std::optional(read_shard(*arguments.shard)) : std::nullopt;
  const std::optional<SqlText> query = read_query(arguments);
  const bool is_builtin = !is_inline(arguments) && names_builtin(arguments.words.front());
  // A mistake in a file shows before any key is opened, but a built-in needs the key's settings.
  std::optional<compile::Computation> computation;
  if (!is_builtin && !query) computation = read_computation(arguments, settings);
  const format::ContainerReader key = open_key(arguments.key.value(), {format::FileKind::eval_key}, "eval");
  const Parameters& parameters = key.header().parameters;
  if (is_builtin)
    computation = read_computation(
        arguments, with_recorded_settings(settings, compile::builtin_name(arguments.words.front()),
                                          parameters.purpose()));

  ProgressLine progress("eval", common);
  const engine::Options options{.unchecked = arguments.unchecked,
                                .precision = read_precision(arguments.precision),
                                .sharing = arguments.sharing,
                                .shard = shard,
                                .resume = arguments.resume,
                                .progress = progress.callback()};
  std::vector<engine::Input> inputs;
  for (const InputName& input : files) {
    format::ContainerReader file{os::InputFile(input.path)};
    runtime::require_kind(file, {format::FileKind::table, format::FileKind::upload}, "an input of eval");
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

  os::OutputFile output(path);
  if (arguments.resume && output.target().empty())
    throw Error(ExitCode::bad_input,
                "--resume keeps its work beside the output, which has to be a regular file",
                "name one with -o");
  const format::Header header =
      runtime::evaluate(computation.value(), arguments.kept, key, inputs, output, options);
  output.commit();
  report_written(header, path, common);
}

}  // namespace

void run(const EvalArguments& arguments, const CommonArguments& common) {
  if (!arguments.clear && (!arguments.key || !arguments.output))
    throw Error(ExitCode::bad_input, "eval needs --key and -o, or else --clear", "see hetool eval --help");
  if (!is_inline(arguments) && arguments.words.empty())
    throw Error(ExitCode::bad_input, "eval needs a circuit, or a program after -e", "see hetool eval --help");
  const std::vector<InputName> files =
      split_labels({arguments.words.begin() + (is_inline(arguments) ? 0 : 1), arguments.words.end()}, false);
  std::vector<InputName> tables = files;
  for (const InputName& name : split_labels(arguments.public_tables, true)) tables.push_back(name);
  if (tables.empty())
    throw Error(ExitCode::bad_input, "eval needs at least one input table", "see hetool eval --help");

  const std::string output = arguments.output.value_or(std::string(os::kStandardStream));
  std::vector<std::string> paths{arguments.key.value_or(""), arguments.schema.value_or(""),
                                 arguments.state.value_or("")};
  if (!is_inline(arguments) && !names_builtin(arguments.words.front()))
    paths.push_back(arguments.words.front());
  for (const InputName& name : tables) paths.push_back(name.path);
  check_paths(paths, output);
  if (!arguments.clear) require_no_input_at(paths, os::partial_path(output));

  if (arguments.clear)
    run_in_clear(arguments, tables, output, common.json);
  else
    run_encrypted(arguments, files, output, common);
}

}  // namespace hetool::cli
