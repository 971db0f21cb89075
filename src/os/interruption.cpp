#include "os/interruption.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

namespace hetool::os {
namespace {

/// A handler cannot wait for a mutex, so it and the threads settle by this who may touch the files.
enum class Turn { nobody, thread, handler };

std::atomic<Turn> current_turn = Turn::nobody;
std::atomic<int> waiting_signal = 0;
std::recursive_mutex turn_mutex;
int turn_depth = 0;
/// Never destroyed, since a signal may come while the process exits. The newest is first.
std::list<std::string>* paths_to_remove = nullptr;

bool take_turn(Turn taker) {
  Turn expected = Turn::nobody;
  return current_turn.compare_exchange_strong(expected, taker);
}

void remove_path(const std::string& path) {
  if (!path.empty() && unlink(path.c_str()) != 0) rmdir(path.c_str());
}

void remove_temporary_paths() {
  if (paths_to_remove != nullptr)
    for (const std::string& path : *paths_to_remove) remove_path(path);
}

void clean_up_and_stop(int signal) {
  waiting_signal = signal;
  if (!take_turn(Turn::handler)) return;
  remove_temporary_paths();

  std::signal(signal, SIG_DFL);
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, signal);
  pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  std::raise(signal);
  // The first process of a container survives that.
  _exit(128 + signal);
}

}  // namespace

void handle_interruptions() {
  struct sigaction action {};
  action.sa_handler = clean_up_and_stop;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU}) {
    struct sigaction inherited {};
    if (sigaction(signal, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
      sigaction(signal, &action, nullptr);
  }
}

void exit_at_once(int status) {
  const Uninterrupted step;
  remove_temporary_paths();
  _exit(status);
}

Uninterrupted::Uninterrupted() {
  turn_mutex.lock();
  if (turn_depth++ > 0) return;
  // A handler that has the turn is about to end the process.
  while (!take_turn(Turn::thread)) pause();
}

Uninterrupted::~Uninterrupted() {
  if (--turn_depth == 0) {
    current_turn = Turn::nobody;
    if (const int signal = waiting_signal) clean_up_and_stop(signal);
  }
  turn_mutex.unlock();
}

Removal::Removal(const std::string& path) {
  const Uninterrupted step;
  if (paths_to_remove == nullptr) paths_to_remove = new std::list<std::string>;
  path_ = paths_to_remove->insert(paths_to_remove->begin(), path);
}

Removal::~Removal() {
  const Uninterrupted step;
  remove_path(*path_);
  paths_to_remove->erase(path_);
}

void Removal::cancel() {
  const Uninterrupted step;
  path_->clear();
}

}  // namespace hetool::os
