#include <nlohmann/json.hpp>

#include "base/core_dumps.h"
#include "circuit_report.h"
#include "circuits.h"
#include "drivers/ckks/run/stored.h"
#include "files.h"
#include "report.h"
#include "runtime/decrypt.h"

namespace hetool::cli {
namespace {

io::Json describe_parameters(const Parameters& parameters) {
  io::Json report{{"kind", "parameters"}};
  report.update(io::parameters_to_json(parameters));
  report["security"] = describe_security(parameters);
  return report;
}

io::Json describe_container(const io::ContainerReader& file, const InspectArguments& arguments,
                            const CommonArguments& common) {
  io::Json report = describe_header(file.header());
  // It may be of an older version than it would be written in.
  report.update({{"format_version", file.version()}, {"bytes", file.bytes()}});
  const bool is_table = file.header().kind == io::FileKind::table;
  if (is_table) report["predicted_budget_bits"] = in_tenths(runtime::predicted_budget_bits(file));
  const bool is_flooded =
      is_table && file.header().parameters.is_real() && runtime::reals::is_flooded_by_default(file);

  for (std::size_t column = 0, shown = 0; column < file.header().columns.size(); ++column) {
    const io::StoredColumn& stored = file.header().columns[column];
    if (stored.guard != 0) continue;
    if (is_table && stored.spec.type.is_real())
      report["columns"][shown]["error_bound"] = runtime::reals::error_bound(file, column, is_flooded);
    ++shown;
  }

  ProgressLine progress("inspect", common);
  if (arguments.key) {
    const io::ContainerReader key = open_secret_key(*arguments.key, "inspect", arguments.passphrase_file);
    const runtime::Options options{.unchecked = true, .sharing = false, .progress = progress.callback()};
    if (is_table) {
      report["measured_budget_bits"] =
          in_tenths(runtime::decrypt_table(key, file, options).measured_budget_bits);
      return report;
    }
    runtime::require_usable(file, key, options);
  }
  runtime::for_each_chunk(file.layout().chunks(), progress.callback(),
                          [&file](std::uint64_t position) { file.verify(position); });
  return report;
}

}  // namespace

void run(const InspectArguments& arguments, const CommonArguments& common) {
  forbid_core_dumps();
  const Settings settings = parse_settings(arguments.settings);
  require_builtin_for(settings, {arguments.target});
  if (names_builtin(arguments.target))
    return print_report(describe_computation(builtin_computation(arguments.target, settings)), common.json);
  check_paths({arguments.target, arguments.key.value_or(""), arguments.passphrase_file.value_or("")},
              std::string(io::kStandardStream));
  io::InputFile file(arguments.target);
  if (io::starts_as_json(file))
    print_report(describe_parameters(io::read_parameters(file)), common.json);
  else if (looks_like_circuit(file))
    print_report(describe_computation(read_circuit(file)), common.json);
  else
    print_report(describe_container(io::ContainerReader(std::move(file)), arguments, common), common.json);
}

}  // namespace hetool::cli
