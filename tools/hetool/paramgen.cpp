#include <spdlog/spdlog.h>

#include <ctime>
#include <nlohmann/json.hpp>

#include "circuits.h"
#include "files.h"
#include "flags.h"
#include "paramgen_report.h"
#include "plan/search.h"
#include "report.h"

namespace hetool::cli {
namespace {

void read_purpose(const ParamgenArguments& arguments, plan::Request& request) {
  if (arguments.circuits.empty() && arguments.programs.empty() && !arguments.depth)
    throw Error(ExitCode::bad_input, "paramgen needs --circuit or --depth, or a program after -e",
                "for example --circuit payroll.he, or --depth 5 for any five levels of products");
  if (arguments.depth && arguments.plain_modulus && arguments.type && arguments.type != "mod")
    throw Error(ExitCode::bad_input, "with --depth, --plain-modulus excludes --type",
                "--type chooses the moduli that keep its integers exact");
  request.settings = parse_settings(arguments.settings);
  require_builtin_for(request.settings, arguments.circuits);
  for (const std::string& name : arguments.circuits)
    request.circuits.push_back(open_circuit(name, request.settings));
  for (const std::string& text : arguments.programs) request.circuits.push_back(parse_inline(text));
  if (arguments.rows)
    request.rows = read_integer("--rows", *arguments.rows, 1, kMaxRows,
                                "give the most rows that an aggregate will cover");
  if (arguments.depth)
    request.depth =
        read_count("--depth", *arguments.depth, "the depth is the most products on a path to a result");
  if (arguments.plain_modulus)
    request.plain_modulus =
        read_count("--plain-modulus", *arguments.plain_modulus, "give a prime, such as 2 or 65537");
  const Word residue_modulus = request.plain_modulus.value_or(plan::kDefaultPlainModulus);
  for (const std::string& column : arguments.columns)
    request.columns.push_back(ColumnSpec::parse(column, residue_modulus));
  // With a depth, the type mod is what --plain-modulus is for.
  if (arguments.type && !(arguments.depth && arguments.type == "mod"))
    request.type = ColumnType::parse(*arguments.type, residue_modulus);
}

plan::Request make_request(const ParamgenArguments& arguments) {
  if (arguments.scheme != "bfv" && arguments.scheme != "fv")
    throw Error(ExitCode::bad_input,
                fmt::format("--scheme: expected bfv or fv, found \"{}\"", arguments.scheme));
  plan::Request request{.model = security::Model::parse(arguments.model, arguments.cost)};
  read_purpose(arguments, request);
  if (arguments.slots)
    request.slots = read_count("--slots", *arguments.slots, "give the least number of rows in a batch");
  if (arguments.security) request.security_bits = read_security(*arguments.security);
  if (arguments.secret) request.secret = read_secret(*arguments.secret);
  if (arguments.sigma) request.sigma = read_sigma(*arguments.sigma);
  if (arguments.cyclotomic)
    request.cyclotomic_index = read_count("--cyclotomic", *arguments.cyclotomic, "for example 65535");
  if (arguments.ring_dimension)
    request.ring_dimension = read_count("--ring-dim", *arguments.ring_dimension, "for example 8192");
  return request;
}

}  // namespace

void run(const ParamgenArguments& arguments, const CommonArguments& common) {
  const double load_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const std::string path = arguments.output.value_or(std::string(io::kStandardStream));
  check_paths(arguments.circuits, path);
  const plan::Request request = make_request(arguments);
  const std::vector<plan::Workload> workloads = plan::Workload::all_for(request);
  if (!arguments.output && !common.json && !arguments.explain)
    throw Error(ExitCode::bad_input, "paramgen needs a place for the parameters",
                "add -o params.json, or --json to print them");
  io::OutputFile output(path);

  const std::vector<plan::Trial> trials = plan::run_trials(workloads);
  if (arguments.explain) explain_trials(trials, request);
  const plan::Choice& choice = plan::choose(workloads, trials);
  const io::Json file = describe_choice(choice, load_seconds);
  const std::string text = file.dump(2) + "\n";
  if (text.size() > io::kMaxParameterBytes || choice.parameters.spec().inputs.size() > 2 * kMaxColumns)
    throw Error(ExitCode::bad_input,
                "these circuits have too many inputs, or enums too long, for a parameter file",
                fmt::format("it has at most {} bytes", io::kMaxParameterBytes));
  if (arguments.output || common.json) output.append(text);
  output.commit();

  summarise(choice.parameters, request, file);
  if (common.json && !io::is_standard_output(path)) print_report(file, true);
}

}  // namespace hetool::cli
