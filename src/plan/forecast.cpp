#include "plan/forecast.h"

#include <algorithm>
#include <cmath>

#include "schemes/bfv/cost_model.h"

namespace hetool::plan {
namespace {

namespace cost = bfv::cost;

/// Measured with the AVX2 back end, for each coefficient and each bit of the dimension.
constexpr double kTransformSeconds = 0.29e-9;
constexpr std::size_t kProgramBytes = std::size_t{48} << 20;

struct Usage {
  double cost = 0;
  /// Limbs of the result, and those needed only while the step runs.
  std::size_t limbs = 0;
  std::size_t scratch_limbs = 0;
};

/// The domain of time and memory.
struct UsageDomain {
  using In = const Inputs<Usage>&;

  Usage operator()(const op::Load& load, In /*in*/) const {
    return {cost::transfer(load.level), 2 * load.level};
  }
  Usage operator()(const op::Sum& sum, In in) const {
    std::size_t highest = sum.level;
    for (const Usage* term : in) highest = std::max(highest, term->limbs / 2);
    return {cost::sum(in.size(), highest, sum.level), 2 * sum.level, highest};
  }
  Usage operator()(const op::Mask& mask, In /*in*/) const { return {cost::mask(mask.level), 2 * mask.level}; }
  Usage operator()(const op::Lift& lift, In /*in*/) const {
    return {cost::lift(lift.side, lift.tensor), 2 * lift.tensor.primes};
  }
  Usage operator()(const op::PrepareKey& key, In /*in*/) const {
    return {cost::prepare_key(key.method), 2 * key.method.digits() * key.method.key_primes};
  }
  Usage operator()(const op::Multiply& product, In /*in*/) const {
    const bfv::ProductMethod& method = product.method;
    return {cost::multiply(method), 2 * method.result_level,
            method.relinearisation.digits() * method.relinearisation.key_primes + method.tensor.primes};
  }
  Usage operator()(const op::Store& /*store*/, In in) const { return {cost::transfer(in[0]->limbs / 2)}; }
};

}  // namespace

Forecast forecast(const Schedule& schedule, const bfv::Setting& setting) {
  const UsageDomain domain;
  const std::vector<Usage> usages = walk<Usage>(schedule.steps, domain);
  std::vector<std::size_t> readers = count_readers(schedule.steps);

  Forecast result;
  std::size_t live_limbs = setting.can_multiply() ? 2 * (setting.top_level() + 1) * setting.key_primes() : 0;
  result.cost = cost::transfer(live_limbs / 4);
  std::size_t peak_limbs = 0;
  for (std::size_t step = 0; step < usages.size(); ++step) {
    result.step_costs.push_back(usages[step].cost);
    result.cost += usages[step].cost;
    live_limbs += usages[step].limbs;
    peak_limbs = std::max(peak_limbs, live_limbs + usages[step].scratch_limbs);
    for (const std::size_t input : schedule.steps[step].inputs)
      if (--readers[input] == 0) live_limbs -= usages[input].limbs;
  }
  const auto dimension = static_cast<double>(setting.shape().dimension);
  result.seconds = result.cost * kTransformSeconds * dimension * std::log2(dimension);
  result.memory_bytes = kProgramBytes + peak_limbs * setting.shape().dimension * sizeof(Word);
  return result;
}

}  // namespace hetool::plan
