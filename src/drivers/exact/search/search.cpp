#include "drivers/exact/search/search.h"

#include <cmath>
#include <limits>

#include "drivers/ckks/search/search.h"
#include "drivers/exact/schedule/planner.h"
#include "drivers/exact/search/preset.h"
#include "drivers/exact/search/refusal.h"
#include "drivers/exact/search/ring_search.h"

namespace hetool::plan {
namespace {

/// Over the digits of one prime that a first trial has.
constexpr double kMostGainFromDigits = 2;

double cost_of_fastest(const std::vector<Trial>& trials) {
  const std::optional<std::size_t> fastest = find_fastest(trials);
  return fastest ? trials[*fastest].choice.value().cost() : std::numeric_limits<double>::infinity();
}

/// Adds a workload's trials to those of the ones before it.
void search_rings(const Workload& workload, std::vector<Trial>& trials) {
  const Request& request = workload.request();
  bool has_worked = false;
  for (const ring::RingShape& shape : workload.rings()) {
    if (!request.allows(shape)) continue;
    const std::optional<std::size_t> before = find_fastest(trials);
    double at_least = 0;
    for (const Job& job : workload.work().jobs) at_least += least_cost(job.circuit, shape.dimension);
    if (at_least > cost_of_fastest(trials)) break;

    const double limit_bits = secure_log2_modulus(request, shape.dimension);
    std::vector<Trial> more =
        search_ring(workload, shape, limit_bits, before ? Effort::first : Effort::fastest);
    if (before && cost_of_fastest(more) < kMostGainFromDigits * cost_of_fastest(trials))
      more = search_ring(workload, shape, limit_bits, Effort::fastest);
    const double cost = cost_of_fastest(more);
    const double best_cost = cost_of_fastest(trials);
    std::ranges::move(more, std::back_inserter(trials));
    // A ring of twice the size wins only where the last was very short of room.
    if (has_worked && find_fastest(trials) == before) break;
    has_worked = has_worked || std::isfinite(cost);
    if (has_worked && cost > kMostGainFromDigits * best_cost) break;
  }
}

}  // namespace

std::vector<Trial> run_trials(const std::vector<Workload>& workloads) {
  std::vector<Trial> trials;
  for (const Workload& workload : workloads) search_rings(workload, trials);
  return trials;
}

const Choice& choose(const std::vector<Workload>& workloads, const std::vector<Trial>& trials) {
  if (const std::optional<std::size_t> winner = find_fastest(trials)) return trials[*winner].choice.value();
  // The last of a scheme has the most products, and for those the least depth or the smallest plaintext
  // modulus. The first scheme needs the smaller moduli.
  const exact::Variant variant = workloads.front().variant();
  std::vector<Trial> own;
  std::ranges::copy_if(trials, std::back_inserter(own),
                       [variant](const Trial& trial) { return trial.variant == variant; });
  throw explain_refusal(workloads[std::ranges::count(workloads, variant, &Workload::variant) - 1], own);
}

Choice search_parameters(const Request& request) {
  if (request.is_real()) {
    const std::vector<Trial> trials = reals::run_trials(request);
    return trials[find_fastest(trials).value()].choice.value();
  }
  if (request.preset) return adopt_preset(request);
  const std::vector<Workload> workloads = Workload::all_for(request);
  return choose(workloads, run_trials(workloads));
}

std::size_t spare_depth(const Choice& choice) {
  if (choice.parameters.is_real()) return choice.spare_levels;
  const exact::NoiseModel model(choice.parameters.setting());
  if (!model.setting().can_multiply()) return 0;
  const auto decrypts = [&](std::size_t depth) {
    return make_schedule(squarings(depth), {choice.noisiest}, model).budget_bits >= exact::kMinBudgetBits;
  };
  std::size_t step = 1;
  while (decrypts(step)) step *= 2;
  std::size_t depth = step / 2;
  for (step /= 4; step > 0; step /= 2)
    if (decrypts(depth + step)) depth += step;
  return depth;
}

}  // namespace hetool::plan
