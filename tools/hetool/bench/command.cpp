#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/log.h"
#include "bench/suites.h"
#include "bench/timing_report.h"
#include "os/output_file.h"
#include "report.h"

namespace hetool::cli {

void run(const BenchArguments& arguments, const CommonArguments& common) {
  const os::OutputFile output{std::string(os::kStandardStream)};
  if (arguments.list) {
    std::vector<std::string_view> names;
    for (const Suite& suite : all_suites()) names.push_back(suite.name);
    return common.json ? print_report({{"suites", names}}, true)
                       : output.append(fmt::format("{}\n", fmt::join(names, "\n")));
  }

  // Notices about a suite's own tables would tell the user nothing.
  if (!common.verbose) logging::set_up(logging::Level::warn);
  const kernels::Backend& backend = kernels::default_backend();
  format::Json results = format::Json::array();
  // It waits for the first results, so that a refusal prints nothing.
  std::string heading = table_heading(backend);
  for (const Suite& suite : choose_suites(arguments)) {
    bench::reset_peak_memory();
    const std::vector<bench::Timing> timings = suite.run(arguments, backend);
    for (const bench::Timing& timing : timings) results.push_back(describe_timing(suite.name, timing));
    if (!common.json) output.append(std::exchange(heading, "") + suite_table(suite.name, timings));
  }
  if (common.json) print_report({{"machine", machine_name()}, {"results", results}}, true);
}

}  // namespace hetool::cli
