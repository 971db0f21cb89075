#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/core_dumps.h"
#include "base/log.h"
#include "files.h"
#include "report.h"
#include "runtime/decrypt.h"
#include "runtime/rounds.h"
#include "temporary_folder.h"

namespace hetool::cli {
namespace {

/// Runs it with no shell, from one file to another. It fails as the command does.
void run_command(std::vector<std::string> command, const std::string& input, const std::string& output) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  // This process ignores some signals, and the command expects their usual effect.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&signals, signal);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  errno = posix_spawnp(&child, words[0], &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (errno != 0) os::fail_system(command[0], "run it");
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) os::fail_system(command[0], "wait for it");
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return;
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  throw Error(
      code < static_cast<int>(ExitCode::unfinished) ? static_cast<ExitCode>(code) : ExitCode::system_failure,
      WIFEXITED(status) ? fmt::format("{} exited with status {}", command[0], code)
                        : fmt::format("{} was ended by signal {}", command[0], WTERMSIG(status)));
}

}  // namespace

void run(const AskArguments& arguments, const CommonArguments& common) {
  forbid_core_dumps();
  // The command's words may well name the table, which the answer must not replace.
  std::vector<std::string> inputs{arguments.key, arguments.passphrase_file.value_or("")};
  std::ranges::copy_if(arguments.command, std::back_inserter(inputs),
                       [](const std::string& word) { return word != os::kStandardStream; });
  check_paths(inputs, arguments.output);
  const format::ContainerReader key = open_secret_key(arguments.key, "ask", arguments.passphrase_file);
  os::OutputFile output = open_table_file(arguments.output);
  csv::TablePrinter printer = printer_for(output, common.json);
  const TemporaryFolder folder{"state", "result"};
  const std::string state_path = folder.path() / "state";
  const std::string result_path = folder.path() / "result";
  for (std::size_t round = 0;; ++round) {
    run_command(arguments.command, round == 0 ? "/dev/null" : state_path, result_path);
    os::InputFile printed(result_path);
    if (!format::is_container(printed))
      throw Error(ExitCode::bad_input, arguments.command[0] + " printed no result",
                  "end its eval with --state - -o -");
    const format::ContainerReader file(std::move(printed));
    if (file.header().round.value_or(format::Round{}).number != round)
      throw Error(ExitCode::mismatch,
                  fmt::format("{} did not give the result of round {}", arguments.command[0], round + 1),
                  "end its eval with --state - -o -");
    const runtime::Opener opener = runtime::open_with_key(key, file, {});
    const runtime::Decrypted result =
        runtime::decrypt_table(opener, file, {}, [&printer](const Table& rows) { printer.add(rows); });
    warn_of(result);
    if (!result.is_state) {
      printer.finish(result.table);
      return output.commit();
    }
    logging::info("finished round {}{}", round + 1,
                  result.rounds_left ? fmt::format(" of {}", round + 1 + *result.rounds_left) : "");
    os::OutputFile state(state_path);
    runtime::write_state(key, opener, file.header(), result, state);
    state.commit();
  }
}

}  // namespace hetool::cli
