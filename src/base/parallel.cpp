#include "base/parallel.h"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <mutex>
#include <vector>

#ifdef HETOOL_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace hetool {

/// ThreadSanitizer cannot see into oneTBB. This tells it that what came before `send` is visible after
/// `receive`.
class Handover {
 public:
#ifdef HETOOL_THREAD_SANITIZER
  void send() { __tsan_release(this); }
  void receive() { __tsan_acquire(this); }
#else
  void send() {}
  void receive() {}
#endif
};

namespace {

/// Takes its side of a handover as its scope ends, even by an exception.
struct AtScopeEnd {
  Handover& handover;
  void (Handover::*side)();
  ~AtScopeEnd() { (handover.*side)(); }
};

void run_between(Handover& fork, Handover& join, const std::function<void(std::size_t)>& body,
                 std::size_t index) {
  fork.receive();
  const AtScopeEnd done{join, &Handover::send};
  body(index);
}

}  // namespace

std::size_t available_threads() { return tbb::info::default_concurrency(); }

/// oneTBB cannot go on without a worker that it has asked for, so they are tried first.
std::size_t startable_threads(std::size_t wanted) {
  // Small stacks leave no mappings behind that would count against a limit on memory.
  constexpr std::size_t kStackBytes = std::size_t{256} << 10;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto wait_at = [](void* gate) -> void* {
    const std::scoped_lock passing(*static_cast<std::mutex*>(gate));
    return nullptr;
  };
  std::vector<pthread_t> started;
  started.reserve(wanted);
  std::mutex gate;
  gate.lock();
  for (pthread_t thread{};
       started.size() + 1 < wanted && pthread_create(&thread, &attributes, wait_at, &gate) == 0;)
    started.push_back(thread);
  gate.unlock();
  for (const pthread_t thread : started) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return started.size() + 1;
}

std::shared_ptr<void> limit_threads(std::size_t threads) {
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

void with_threads(std::size_t threads, const std::function<void()>& work) {
  const auto limit = limit_threads(threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

std::size_t current_threads() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count <= 1 || current_threads() == 1) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  Handover fork;
  Handover join;
  fork.send();
  const AtScopeEnd joined{join, &Handover::receive};
  // Isolated in both senses. A thread that waits here takes up no outer work, which would hold more
  // memory and could meet a lock that it already holds. And a failure elsewhere never cuts this loop
  // short in silence, leaving half-written results.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(
        std::size_t{0}, count, [&](std::size_t index) { run_between(fork, join, body, index); }, context);
  });
}

struct TaskGroup::State {
  std::function<void(std::size_t)> body;
  Handover fork;
  Handover join;
  tbb::task_group tasks;
};

TaskGroup::TaskGroup(std::function<void(std::size_t)> body) : state_(std::make_unique<State>()) {
  state_->body = std::move(body);
}

TaskGroup::~TaskGroup() = default;

void TaskGroup::start(std::size_t task) {
  State& state = *state_;
  state.fork.send();
  state.tasks.run([&state, task] { run_between(state.fork, state.join, state.body, task); });
}

void TaskGroup::wait() {
  const AtScopeEnd joined{state_->join, &Handover::receive};
  state_->tasks.wait();
}

}  // namespace hetool
