#include <spdlog/spdlog.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "files.h"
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

void read_clear_inputs(const std::vector<InputName>& names, const Circuit& circuit,
                       const EvalArguments& arguments, std::vector<runtime::Input>& inputs) {
  TableOptions options = table_options(arguments.reading, specs_of(circuit.inputs()));
  std::vector<ColumnSpec> found;
  for (const InputName& name : names) {
    options.kept.clear();
    for (const std::string& kept : arguments.kept)
      options.kept.push_back(kept.starts_with(name.label + ".") ? kept.substr(name.label.size() + 1) : kept);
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
  Circuit circuit = builtin_circuit(arguments.circuit, parse_settings(arguments.settings));
  std::vector<runtime::Input> inputs;
  read_clear_inputs(tables, circuit, arguments, inputs);
  write_table_file(runtime::evaluate_in_clear(std::move(circuit), arguments.kept, inputs), output, json);
}

void run_encrypted(const EvalArguments& arguments, const std::string& path, const CommonArguments& common) {
  const Settings settings = parse_settings(arguments.settings);
  const std::string name = builtin_circuit(arguments.circuit, settings).name();
  const io::ContainerReader key = open_key(arguments.key.value(), {io::FileKind::eval_key}, "eval");
  Circuit circuit =
      builtin_circuit(name, with_recorded_settings(settings, name, key.header().parameters.spec()));

  ProgressLine progress("eval", common);
  const runtime::Options options{.unchecked = arguments.unchecked, .progress = progress.callback()};
  std::vector<runtime::Input> inputs;
  for (const InputName& input : split_labels(arguments.inputs))
    inputs.push_back({input.path, input.label, io::ContainerReader(io::InputFile(input.path))});
  read_clear_inputs(split_labels(arguments.public_tables), circuit, arguments, inputs);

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
  std::vector<InputName> tables = split_labels(arguments.inputs);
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
    run_encrypted(arguments, output, common);
}

}  // namespace hetool::cli
