#include "plan/forecast.h"

#include <algorithm>
#include <cmath>

#include "schemes/bfv/cost_model.h"

namespace hetool::plan {
namespace {

namespace cost = bfv::cost;

/// In transforms.
constexpr double kFileLimbCost = 2.5;
constexpr double kTablesCost = 3;
constexpr std::size_t kProgramBytes = std::size_t{13} << 20;

struct Usage {
  double cost = 0;
  /// Limbs of the result, and those needed only while the step runs.
  std::size_t limbs = 0;
  std::size_t scratch_limbs = 0;
  std::size_t file_limbs = 0;
};

/// The domain of time and memory.
struct UsageDomain {
  using In = const Inputs<Usage>&;

  Usage operator()(const op::Load& load, In /*in*/) const {
    return {.limbs = 2 * load.level, .file_limbs = 2 * load.level};
  }
  Usage operator()(const op::Sum& sum, In in) const {
    std::size_t highest = sum.level;
    for (const Usage* term : in) highest = std::max(highest, term->limbs / 2);
    return {cost::sum(in.size(), highest, sum.level), 2 * sum.level, highest};
  }
  Usage operator()(const op::Mask& mask, In /*in*/) const { return {cost::mask(mask.level), 2 * mask.level}; }
  Usage operator()(const op::Lift& lift, In /*in*/) {
    primes = std::max(primes, lift.tensor.primes);
    return {cost::lift(lift.side, lift.tensor), 2 * lift.tensor.primes};
  }
  Usage operator()(const op::PrepareKey& key, In /*in*/) const {
    return {cost::prepare_key(setting, key.method), 2 * digit_limbs(key.method)};
  }
  Usage operator()(const op::Multiply& product, In /*in*/) const {
    const bfv::ProductMethod& method = product.method;
    return {cost::multiply(setting, method), 2 * method.result_level,
            digit_limbs(method.relinearisation) + method.tensor.primes};
  }
  Usage operator()(const op::Store& /*store*/, In in) const { return {.file_limbs = in[0]->limbs}; }

  [[nodiscard]] std::size_t digit_limbs(const bfv::Relinearisation& method) const {
    return setting.digit_ends(method.level, method.digit_primes).size() * method.key_primes;
  }

  const bfv::Setting& setting;
  std::size_t primes = 0;
};

}  // namespace

double Forecast::cost(std::size_t dimension) const {
  const auto n = static_cast<double>(dimension);
  return (arithmetic + kFileLimbCost * static_cast<double>(file_limbs) +
          kTablesCost * static_cast<double>(primes)) *
         n * std::log2(n);
}

Forecast forecast(const Schedule& schedule, const bfv::Setting& setting) {
  UsageDomain domain{setting};
  const std::vector<Usage> usages = walk<Usage>(schedule.steps, domain);
  std::vector<std::size_t> readers = count_readers(schedule.steps);

  // Half of the key is in the file, and the other half comes from its seeds.
  const std::size_t key_limbs =
      setting.can_multiply() ? (setting.row_ends().size() + 1) * setting.key_primes() : 0;
  const std::size_t passes = setting.plain_moduli().size();
  Forecast result{.file_limbs = key_limbs, .primes = domain.primes};
  // The tables of a prime take at most about a limb.
  std::size_t live_limbs = 2 * key_limbs + domain.primes;
  for (std::size_t step = 0; step < usages.size(); ++step) {
    const Usage& usage = usages[step];
    result.step_costs.push_back(usage.cost + kFileLimbCost * static_cast<double>(usage.file_limbs));
    result.arithmetic += static_cast<double>(passes) * usage.cost;
    result.file_limbs += passes * usage.file_limbs;
    live_limbs += usage.limbs;
    result.peak_limbs = std::max(result.peak_limbs, live_limbs + usage.scratch_limbs);
    for (const std::size_t input : schedule.steps[step].inputs)
      if (--readers[input] == 0) live_limbs -= usages[input].limbs;
  }
  result.memory_bytes = kProgramBytes + result.peak_limbs * setting.shape().dimension * sizeof(Word);
  return result;
}

}  // namespace hetool::plan
