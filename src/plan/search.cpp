#include "plan/search.h"

#include <limits>

#include "plan/planner.h"
#include "plan/refusal.h"
#include "plan/ring_search.h"

namespace hetool::plan {
namespace {

/// Over the digits of one prime that a first trial has.
constexpr double kMostGainFromDigits = 2;

double least_cost(const std::vector<Trial>& trials) {
  const std::optional<std::size_t> fastest = find_fastest(trials);
  return fastest ? trials[*fastest].choice.value().cost() : std::numeric_limits<double>::infinity();
}

}  // namespace

std::vector<Trial> run_trials(const Workload& workload) {
  const Request& request = workload.request();
  std::vector<Trial> trials;
  for (const ring::RingShape& shape : workload.rings()) {
    if (!request.allows(shape)) continue;
    const double limit_bits = secure_log2_modulus(request, shape.dimension);
    const std::optional<std::size_t> before = find_fastest(trials);
    std::vector<Trial> more =
        search_ring(workload, shape, limit_bits, before ? Effort::first : Effort::fastest);
    // A ring of twice the size wins only where the last was very short of room.
    if (before && least_cost(more) < kMostGainFromDigits * least_cost(trials))
      more = search_ring(workload, shape, limit_bits, Effort::fastest);
    std::ranges::move(more, std::back_inserter(trials));
    if (before && find_fastest(trials) == before) break;
  }
  return trials;
}

const Choice& choose(const Workload& workload, const std::vector<Trial>& trials) {
  const std::optional<std::size_t> winner = find_fastest(trials);
  if (!winner) throw explain_refusal(workload, trials);
  return trials[*winner].choice.value();
}

Choice search_parameters(const Request& request) {
  const Workload workload(request);
  return choose(workload, run_trials(workload));
}

std::size_t spare_depth(const Choice& choice) {
  const bfv::NoiseModel model(choice.parameters.setting());
  std::size_t depth = 0;
  while (model.setting().can_multiply() &&
         make_schedule(squarings(depth + 1), {choice.noisiest}, model).budget_bits >= bfv::kMinBudgetBits)
    ++depth;
  return depth;
}

}  // namespace hetool::plan
