#include <fcntl.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>
#include <system_error>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.h"
#include "base/parallel.h"
#include "circuit/wiped_integers.h"
#include "command_line.h"
#include "flags.h"
#include "io/descriptor.h"
#include "io/interruption.h"
#include "io/memory_limits.h"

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
void tune_malloc() {
#ifdef __GLIBC__
  constexpr int kLargestKept = 4 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargestKept);
  // A thread's own heap would take 64 MiB of the addresses that ulimit -v allows.
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);
#endif
}

/// A file would take the number of a standard stream that is closed, and with it that stream's text. What
/// takes it here is open the wrong way round, so using the stream still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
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
  hetool::io::handle_interruptions();
  occupy_closed_streams();
  tune_malloc();
  hetool::wipe_released_integers();
  try {
    const hetool::cli::Invocation invocation = hetool::cli::parse_command_line(argc, argv);
    if (!std::cout.flush()) hetool::io::fail_system("standard output", "write");
    if (!invocation.command) return 0;
    if (const std::optional<std::string>& size = invocation.common.max_memory)
      hetool::io::set_max_memory(hetool::cli::read_max_memory(*size));
    set_up_logging(invocation.common);
    hetool::with_threads(invocation.common.threads.value_or(hetool::available_threads()),
                         [&] { invocation.command(invocation.common); });
    return 0;
  } catch (const hetool::Error& error) {
    return fail(error.code(), error.what(), error.hint().c_str());
  } catch (const std::bad_alloc&) {
    return fail(ExitCode::system_failure, "out of memory", "allow it more, or try --threads 1");
  } catch (const std::system_error& error) {
    return fail(ExitCode::system_failure, error.what());
  } catch (const std::exception& error) {
    return fail(ExitCode::system_failure, error.what(),
                "this is a fault in hetool, which expected that to hold; please report it");
  }
}
