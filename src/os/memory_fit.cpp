#include "os/memory_fit.h"

#include <limits>

#include "base/byte_size.h"
#include "base/log.h"
#include "base/parallel.h"
#include "os/memory_limits.h"

namespace hetool::os {
namespace {

/// Code that has not run yet, and the unused rest of a huge page.
constexpr std::uint64_t kUntouchedBytes = std::uint64_t{4} << 20;
/// The size of a thread's stack and heap: what it uses, and what is mapped for it.
constexpr std::uint64_t kThreadUsedBytes = std::uint64_t{1} << 19;
constexpr std::uint64_t kThreadMappedBytes = std::uint64_t{6} << 20;
/// Buffers are mapped a slab at a time, so up to this much more than they fill.
constexpr std::uint64_t kSlabBytes = std::uint64_t{32} << 20;

}  // namespace

MemoryFit::MemoryFit(const std::string& job, const MemoryNeed& need)
    : threads_(current_threads()), spare_bytes_(std::numeric_limits<std::uint64_t>::max()) {
  const std::vector<MemoryLimit> limits = memory_limits();
  const auto total = [&need](const MemoryLimit& limit, std::size_t threads) {
    return limit.held + need.bytes + (limit.counts_mappings ? kSlabBytes : kUntouchedBytes) +
           (threads - 1) *
               (need.thread_bytes + (limit.counts_mappings ? kThreadMappedBytes : kThreadUsedBytes));
  };
  for (const MemoryLimit& limit : limits) {
    if (total(limit, 1) > limit.bytes + limit.swap) fail_memory(job, total(limit, 1), limit);
    while (threads_ > 1 && total(limit, threads_) > limit.bytes) --threads_;
  }
  for (const MemoryLimit& limit : limits)
    spare_bytes_ = std::min(spare_bytes_, limit.bytes - std::min(limit.bytes, total(limit, threads_)));

  if (!limits.empty())
    logging::debug("{} needs at least {} of memory, and {} on {} threads", job,
                   format_bytes(total(limits[0], 1)), format_bytes(total(limits[0], threads_)), threads_);
  if (threads_ == current_threads()) return;
  logging::info("using {} of {} threads, for lack of memory", threads_, current_threads());
  thread_limit_ = limit_threads(threads_);
}

}  // namespace hetool::os
