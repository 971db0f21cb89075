#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdio>
#include <system_error>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.h"
#include "base/parallel.h"
#include "circuit/wiped_integers.h"
#include "command_line.h"

namespace {

using hetool::ExitCode;

void set_up_logging(const hetool::cli::CommonArguments& common) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("hetool"));
  spdlog::set_pattern("hetool: %l: %v");
  spdlog::set_level(common.quiet     ? spdlog::level::warn
                    : common.verbose ? spdlog::level::debug
                                     : spdlog::level::info);
}

/// By default a freed polynomial goes back to the system, and the next one faults its pages in again.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kLargestKept = 4 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargestKept);
#endif
}

int fail(ExitCode code, const char* message, const char* hint = "") {
  std::fprintf(stderr, "hetool: error: %s\n", message);
  if (*hint != '\0') std::fprintf(stderr, "hetool: hint: %s\n", hint);
  return static_cast<int>(code);
}

}  // namespace

int main(int argc, char** argv) {
  // A closed pipe or a limit on file size is then a failed write, which cleans up and exits 1.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  keep_freed_memory();
  hetool::wipe_released_integers();
  try {
    const hetool::cli::Invocation invocation = hetool::cli::parse_command_line(argc, argv);
    if (!invocation.command) return 0;
    set_up_logging(invocation.common);
    hetool::with_threads(invocation.common.threads.value_or(hetool::available_threads()),
                         [&] { invocation.command(invocation.common); });
    return 0;
  } catch (const hetool::Error& error) {
    return fail(error.code(), error.what(), error.hint().c_str());
  } catch (const std::bad_alloc&) {
    return fail(ExitCode::system_failure, "out of memory",
                "the parameter file's expected.memory_bytes says what eval needs on one thread");
  } catch (const std::system_error& error) {
    return fail(ExitCode::system_failure, error.what());
  } catch (const std::exception& error) {
    return fail(ExitCode::system_failure, error.what(),
                "this is a fault in hetool, which expected that to hold; please report it");
  }
}
