#include <spdlog/spdlog.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "files.h"
#include "plan/search.h"
#include "report.h"

namespace hetool::cli {
namespace {

plan::Request make_request(const ParamgenArguments& arguments) {
  if (arguments.scheme != "bfv" && arguments.scheme != "fv")
    throw Error(ExitCode::bad_input,
                fmt::format("--scheme: expected bfv or fv, found \"{}\"", arguments.scheme));
  plan::Request request{{},
                        parse_settings(arguments.settings),
                        arguments.security,
                        arguments.cyclotomic,
                        arguments.ring_dimension};
  for (const std::string& name : arguments.circuits)
    request.circuits.push_back(builtin_circuit(name, request.settings));
  return request;
}

io::Json describe_sizes(const Parameters& parameters) {
  io::Header one_bit{.kind = io::FileKind::table, .parameters = parameters, .rows = 1};
  one_bit.columns.emplace_back().limbs = parameters.chain();
  return {{"public_key", io::container_bytes({io::FileKind::public_key, parameters})},
          {"eval_key", io::container_bytes({io::FileKind::eval_key, parameters})},
          {"ciphertext", io::ChunkLayout(one_bit).bytes()}};
}

}  // namespace

void run(const ParamgenArguments& arguments, const CommonArguments& common) {
  if (!arguments.output && !common.json)
    throw Error(ExitCode::bad_input, "paramgen needs a place for the parameters",
                "add -o params.json, or --json to print them");
  const std::string path = arguments.output.value_or(std::string(io::kStandardStream));
  check_paths({}, path);
  io::OutputFile output(path);

  const plan::Choice choice = plan::search_parameters(make_request(arguments));
  const Parameters& parameters = choice.parameters;
  io::Json json = io::parameters_to_json(parameters);
  json["security"] = describe_security(parameters);
  json["sizes"] = describe_sizes(parameters);
  json["expected"] = {{"eval_seconds", std::ceil(100 * choice.seconds) / 100},
                      {"memory_bytes", choice.memory_bytes}};
  output.append(json.dump(2) + "\n");
  output.commit();

  spdlog::info("ring dimension {} with a {:.0f}-bit modulus: at least {} bits of security",
               parameters.shape().dimension, std::ceil(parameters.log2_key_modulus()),
               parameters.security_bits());
  spdlog::info(
      "each batch of {} rows: {} for each input bit, and about {:.1f} s and {} of memory on one thread",
      parameters.shape().slots, format_bytes(json["sizes"]["ciphertext"]), choice.seconds,
      format_bytes(choice.memory_bytes));
  if (common.json && !io::is_standard_output(path)) print_report(json, true);
}

}  // namespace hetool::cli
