#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <ctime>
#include <nlohmann/json.hpp>

#include "base/core_dumps.h"
#include "circuit/ciphers/transcipher.h"
#include "circuits.h"
#include "drivers/ckks/search/search.h"
#include "drivers/ckks/search/workload.h"
#include "drivers/exact/lower/behind_cipher.h"
#include "drivers/exact/search/preset.h"
#include "drivers/exact/search/search.h"
#include "files.h"
#include "flags.h"
#include "paramgen_report.h"
#include "params/rings.h"
#include "presets.h"
#include "report.h"

namespace hetool::cli {
namespace {

/// A fitted range holds 0, and so may be thousands of times as wide as the spread of its values, as for
/// years.
constexpr int kFittedStatsPrecision = 40;

/// `--column` and `--type` alone, or together with what the tables hold.
void read_columns(const ParamgenArguments& arguments, plan::Request& request) {
  const Word residue_modulus = request.plain_modulus.value_or(plan::kDefaultPlainModulus);
  TableOptions options = table_options(arguments.reading, {}, residue_modulus);
  if (arguments.tables.empty()) {
    if (arguments.reading.fit_ranges)
      throw Error(ExitCode::bad_input, "--fit-ranges needs a table", "add --columns-from TABLE");
    request.columns = options.declared;
    // With a depth, the type mod is what --plain-modulus is for.
    if (!(arguments.depth && arguments.reading.type == "mod")) request.type = options.default_type;
    return;
  }
  for (const Computation& computation : request.circuits) want_inputs(options, computation, residue_modulus);
  request.columns =
      columns_of_files(arguments.tables, options, [&request](const std::vector<ColumnSpec>& columns) {
        request.columns = columns;
        return succeeds([&] { return plan::reals::work_for(request); });
      });
  if (const auto label = request.settings.find("label"); label != request.settings.end())
    require_column("--set label", label->second, request.columns);
}

/// The position of a flag's value among the names that it takes.
std::size_t read_name(std::string_view flag, const std::string& text,
                      std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    throw Error(ExitCode::bad_input,
                fmt::format("{}: expected {} or {}, found \"{}\"", flag,
                            fmt::join(names.first(names.size() - 1), ", "), names.back(), text));
  return found - names.begin();
}

void read_methods(const ParamgenArguments& arguments, plan::Request& request) {
  constexpr std::array<std::string_view, 5> kSchemes{"bfv", "fv", "bgv", "ckks", "yashe"};
  const std::string_view scheme =
      arguments.scheme ? kSchemes.at(read_name("--scheme", *arguments.scheme, kSchemes)) : "";
  if (scheme == "bgv") request.variant = exact::Variant::bgv;
  if (scheme == "yashe") request.variant = exact::Variant::yashe;
  if (arguments.multiplier) {
    if (request.variant)
      throw Error(ExitCode::bad_input,
                  fmt::format("--multiplier is for bfv, and {} has only one way to multiply", scheme),
                  "leave out one or the other");
    request.variant = static_cast<exact::Variant>(read_name(
        "--multiplier", *arguments.multiplier, std::span(exact::kVariantNames).first(exact::kMultipliers)));
  } else if (scheme.ends_with("fv")) {
    request.variant = request.preset && exact::is_fv(request.preset->variant) ? request.preset->variant
                                                                              : exact::Variant::hps;
  }
  // The first is what a power of two has without asking.
  if (arguments.reduction)
    request.reduction = static_cast<ring::Reduction>(
        1 + read_name("--reduction", *arguments.reduction, std::span(kReductionNames).subspan(1)));
  if (arguments.word_bits)
    request.word_bits = read_integer("--word-bits", *arguments.word_bits, kMinWordBits, kMaxWordBits,
                                     "smaller words add less noise, and larger ones are faster");
}

void read_scheme(const ParamgenArguments& arguments, plan::Request& request) {
  request.approximate =
      arguments.scheme == "ckks" || (arguments.depth && arguments.precision && !request.type);
  if (arguments.preset) {
    if (arguments.security || arguments.slots || arguments.secret || arguments.sigma ||
        arguments.cyclotomic || arguments.ring_dimension)
      throw Error(ExitCode::bad_input,
                  "--preset excludes constraints on the ring, the secret and the security",
                  "leave out one or the other; estimate tells how secure a preset is");
    request.depth = request.preset.emplace(find_preset(*arguments.preset).spec()).depth;
  }
  read_methods(arguments, request);
  if (!request.is_real()) return;
  if (arguments.transcipher) plan::refuse_cipher("it needs real numbers");
  const std::string flag = request.plain_modulus  ? "--plain-modulus"
                           : arguments.multiplier ? "--multiplier"
                           : request.variant      ? "--scheme " + arguments.scheme.value_or("")
                           : request.reduction    ? "--reduction"
                           : arguments.word_bits  ? "--word-bits"
                           : request.preset && !request.preset->reals
                               ? "--preset " + arguments.preset.value_or("")
                               : "";
  if (!flag.empty())
    throw Error(ExitCode::bad_input, flag + " is for integers, and this needs CKKS",
                "leave it out, or keep real numbers, division and --precision out of the computation");
}

void read_purpose(const ParamgenArguments& arguments, plan::Request& request) {
  if (arguments.circuits.empty() && arguments.programs.empty() && !arguments.depth && !arguments.preset)
    throw Error(ExitCode::bad_input, "paramgen needs --circuit or --depth, a program after -e, or --preset",
                "for example --circuit payroll.he, or --depth 5 for any five levels of products");
  if (arguments.depth && arguments.plain_modulus && arguments.reading.type && arguments.reading.type != "mod")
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
  if (arguments.shards)
    request.shards = read_integer("--shards", *arguments.shards, 1, io::kMaxShards,
                                  "give the largest N of eval --shard I/N");
  if (arguments.transcipher) {
    request.transcipher = builtin_name(*arguments.transcipher);
    if (transcipher::find_cipher(request.transcipher) == nullptr)
      throw Error(ExitCode::bad_input,
                  fmt::format("--transcipher: expected {}, found \"{}\"", transcipher::kCipherNames,
                              *arguments.transcipher),
                  "smaller blocks and keys are too weak, and larger keys add only rounds");
  }
  if (arguments.depth)
    request.depth =
        read_count("--depth", *arguments.depth, "the depth is the most products on a path to a result");
  if (arguments.plain_modulus)
    request.plain_modulus =
        read_count("--plain-modulus", *arguments.plain_modulus, "give a prime, such as 2 or 65537");
  request.no_sharing = arguments.sharing == false;
  // The papers' sets were not made with room for flooding.
  request.precision = {read_precision(arguments.precision), arguments.sharing.value_or(!arguments.preset)};
  if (arguments.reading.fit_ranges && !arguments.preset &&
      arguments.circuits == std::vector<std::string>{"stats"})
    request.precision.default_bits = kFittedStatsPrecision;
  read_columns(arguments, request);
  read_scheme(arguments, request);
}

plan::Request make_request(const ParamgenArguments& arguments) {
  // By today's attacks no parameters for YASHE would do, so it is sized as Lepoint and Naehrig (2014) did.
  const char* usual_model = arguments.scheme == "yashe" && !arguments.cost ? "bkz2" : "modern";
  plan::Request request{.model =
                            security::Model::parse(arguments.model.value_or(usual_model), arguments.cost)};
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
  if (arguments.list_presets) return list_presets(common.json);
  if (!arguments.tables.empty()) forbid_core_dumps();
  const double load_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const std::string path = arguments.output.value_or(std::string(io::kStandardStream));
  std::vector<std::string> inputs = arguments.circuits;
  inputs.insert(inputs.end(), arguments.tables.begin(), arguments.tables.end());
  check_paths(inputs, path);
  const plan::Request request = make_request(arguments);
  const std::vector<plan::Workload> workloads =
      request.is_real() || request.preset ? std::vector<plan::Workload>() : plan::Workload::all_for(request);
  if (!arguments.output && !common.json && !arguments.explain)
    throw Error(ExitCode::bad_input, "paramgen needs a place for the parameters",
                "add -o params.json, or --json to print them");
  io::OutputFile output(path);

  const std::vector<plan::Trial> trials = request.is_real() ? plan::reals::run_trials(request)
                                          : request.preset  ? std::vector{plan::try_preset(request)}
                                                            : plan::run_trials(workloads);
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

  summarise(choice, request, file);
  if (common.json && !io::is_standard_output(path)) print_report(file, true);
}

}  // namespace hetool::cli
