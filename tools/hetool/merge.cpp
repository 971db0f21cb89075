#include "runtime/merge.h"

#include <sys/resource.h>

#include "files.h"
#include "report.h"

namespace hetool::cli {
namespace {

/// All the tables are open at once. If the system refuses more, opening one says so.
void allow_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

void run(const MergeArguments& arguments, const CommonArguments& common) {
  std::vector<std::string> paths = arguments.files;
  paths.push_back(arguments.key.value_or(""));
  check_paths(paths, arguments.output);
  std::optional<format::ContainerReader> key;
  if (arguments.key) key.emplace(open_key(*arguments.key, {format::FileKind::eval_key}, "merge"));
  allow_open_files();
  std::vector<format::ContainerReader> tables;
  tables.reserve(arguments.files.size());
  for (const std::string& path : arguments.files) tables.emplace_back(os::InputFile(path));

  os::OutputFile output(arguments.output);
  ProgressLine progress("merge", common);
  const format::Header header = runtime::merge_tables(tables, output,
                                                      {.unchecked = arguments.unchecked,
                                                       .allow_repeats = arguments.allow_repeats,
                                                       .progress = progress.callback()},
                                                      key ? &*key : nullptr);
  output.commit();
  report_written(header, arguments.output, common);
}

}  // namespace hetool::cli
