#include <spdlog/spdlog.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "files.h"
#include "flags.h"
#include "plan/request.h"
#include "report.h"
#include "runtime/evaluate.h"

namespace hetool::cli {
namespace {

struct InputName {
  std::string label;
  std::string path;
};

/// NAME=FILE, unless a file has that very name.
std::vector<InputName> split_labels(const std::vector<std::string>& arguments) {
  std::vector<InputName> names;
  for (const std::string& argument : arguments) {
    const std::string label = argument.substr(0, argument.find('='));
    const bool is_name = !label.empty() && std::ranges::all_of(label, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_';
    });
    std::error_code absent;
    const bool labelled = is_name && label != argument && !std::filesystem::exists(argument, absent);
    names.push_back(labelled ? InputName{label, argument.substr(label.size() + 1)} : InputName{"", argument});
  }
  return names;
}

std::vector<std::string> without_label(std::vector<std::string> columns, const std::string& label) {
  for (std::string& column : columns)
    if (column.starts_with(label + ".")) column.erase(0, label.size() + 1);
  return columns;
}

/// A built-in circuit, or a program that becomes one once its inputs' types are known.
using Computation = std::variant<Circuit, program::Program>;

Computation read_computation(const EvalArguments& arguments, const Settings& settings) {
  if (arguments.program) return program::parse("-e", *arguments.program);
  return builtin_circuit(arguments.words.front(), settings);
}

Circuit to_circuit(Computation computation, const std::vector<runtime::Input>& inputs) {
  if (const auto* text = std::get_if<program::Program>(&computation)) return runtime::compile(*text, inputs);
  return std::get<Circuit>(std::move(computation));
}

void read_clear_inputs(const std::vector<InputName>& names, const Computation& computation,
                       const EvalArguments& arguments, Word residue_modulus,
                       std::vector<runtime::Input>& inputs) {
  const auto* circuit = std::get_if<Circuit>(&computation);
  TableOptions options = table_options(
      arguments.reading, circuit != nullptr ? specs_of(circuit->inputs()) : std::vector<ColumnSpec>{},
      residue_modulus);
  std::vector<ColumnSpec> found;
  for (const InputName& name : names) {
    options.kept = without_label(arguments.kept, name.label);
    if (circuit == nullptr)
      options.untyped = without_label(std::get<program::Program>(computation).input_names(), name.label);
    Table table = read_table_file(name.path, options);
    for (const Column& column : table.columns) found.push_back(column.spec);
    inputs.push_back({name.path, name.label, std::move(table)});
  }
  require_declared_columns(options, found);
}

/// What the parameters record is the default for the circuits that they were made for.
Settings with_recorded_settings(Settings settings, const std::string& circuit,
                                const ParameterSpec& parameters) {
  if (std::ranges::count(parameters.circuits, circuit) == 0) return settings;
  for (const auto& recorded : parameters.settings)
    if (settings.insert(recorded).second)
      spdlog::info("using --set {}={} from the parameters", recorded.first, recorded.second);
  return settings;
}

void run_in_clear(const EvalArguments& arguments, const std::vector<InputName>& tables,
                  const std::string& output, bool json) {
  const Word modulus = arguments.plain_modulus ? read_integer("--plain-modulus", *arguments.plain_modulus, 2,
                                                              (Word{1} << kernels::kMaxPrimeBits) - 1,
                                                              "give that of the parameters")
                                               : plan::kDefaultPlainModulus;
  Computation computation = read_computation(arguments, parse_settings(arguments.settings));
  std::vector<runtime::Input> inputs;
  read_clear_inputs(tables, computation, arguments, modulus, inputs);
  write_table_file(
      runtime::evaluate_in_clear(to_circuit(std::move(computation), inputs), arguments.kept, inputs), output,
      json);
}

void run_encrypted(const EvalArguments& arguments, const std::vector<InputName>& files,
                   const std::string& path, const CommonArguments& common) {
  const Settings settings = parse_settings(arguments.settings);
  Computation computation = read_computation(arguments, settings);
  const io::ContainerReader key = open_key(arguments.key.value(), {io::FileKind::eval_key}, "eval");
  const ParameterSpec& parameters = key.header().parameters.spec();
  if (const auto* circuit = std::get_if<Circuit>(&computation))
    computation = read_computation(arguments, with_recorded_settings(settings, circuit->name(), parameters));

  ProgressLine progress("eval", common);
  const runtime::Options options{.unchecked = arguments.unchecked, .progress = progress.callback()};
  std::vector<runtime::Input> inputs;
  for (const InputName& input : files) {
    io::ContainerReader file{io::InputFile(input.path)};
    runtime::require_kind(file, {io::FileKind::table}, "an input of eval");
    inputs.push_back({input.path, input.label, std::move(file)});
  }
  read_clear_inputs(split_labels(arguments.public_tables), computation, arguments,
                    parameters.residue_modulus(), inputs);
  Circuit circuit = to_circuit(std::move(computation), inputs);

  io::OutputFile output(path);
  const io::Header header =
      runtime::evaluate(std::move(circuit), arguments.kept, key, inputs, output, options);
  output.commit();
  report_written(header, path, common);
}

}  // namespace

void run(const EvalArguments& arguments, const CommonArguments& common) {
  if (!arguments.clear && (!arguments.key || !arguments.output))
    throw Error(ExitCode::bad_input, "eval needs --key and -o, or else --clear", "see hetool eval --help");
  if (!arguments.program && arguments.words.empty())
    throw Error(ExitCode::bad_input, "eval needs a circuit, or a program after -e", "see hetool eval --help");
  const std::vector<InputName> files =
      split_labels({arguments.words.begin() + (arguments.program ? 0 : 1), arguments.words.end()});
  std::vector<InputName> tables = files;
  for (const InputName& name : split_labels(arguments.public_tables)) tables.push_back(name);
  if (tables.empty())
    throw Error(ExitCode::bad_input, "eval needs at least one input table", "see hetool eval --help");

  const std::string output = arguments.output.value_or(std::string(io::kStandardStream));
  std::vector<std::string> paths{arguments.key.value_or("")};
  for (const InputName& name : tables) paths.push_back(name.path);
  check_paths(paths, output);

  if (arguments.clear)
    run_in_clear(arguments, tables, output, common.json);
  else
    run_encrypted(arguments, files, output, common);
}

}  // namespace hetool::cli
