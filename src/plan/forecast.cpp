#include "plan/forecast.h"

#include <algorithm>
#include <cmath>

#include "schemes/bfv/cost_model.h"

namespace hetool::plan {
namespace {

namespace cost = bfv::cost;

constexpr std::size_t kMostKeptKeyBytes = std::size_t{128} << 20;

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
  Usage operator()(const op::MultiplyPlain& product, In in) const {
    return {cost::sum(1, in[0]->limbs / 2, product.level) + cost::multiply_plain(product.level),
            2 * product.level, 2 * product.level};
  }
  Usage operator()(const op::Accumulate& sum, In in) const {
    return {cost::sum(2, in[0]->limbs / 2, sum.level), 2 * sum.level, 2 * sum.level};
  }
  Usage operator()(const op::PrepareRotations& keys, In /*in*/) {
    primes = std::max(primes, keys.method.key_primes);
    const std::size_t count = setting.rotations().size();
    return {static_cast<double>(count) * cost::prepare_key(setting, keys.method),
            2 * count * digit_limbs(keys.method),
            2 * setting.rotation_key_limbs() / std::max<std::size_t>(count, 1)};
  }
  Usage operator()(const op::SumSlots& sum, In /*in*/) const {
    return {cost::sum_slots(setting, sum.method), 2 * sum.method.level,
            digit_limbs(sum.method) + 4 * sum.method.key_primes};
  }
  Usage operator()(const op::Store& /*store*/, In in) const { return {.file_limbs = in[0]->limbs}; }

  [[nodiscard]] std::size_t digit_limbs(const bfv::KeySwitch& method) const {
    return setting.digit_ends(method.level, method.digit_primes).size() * method.key_primes;
  }

  const bfv::Setting& setting;
  std::size_t primes = 0;
};

double in_units(double transforms, std::size_t dimension) {
  const auto n = static_cast<double>(dimension);
  return transforms * n * std::log2(n);
}

}  // namespace

double Forecast::cost(std::size_t dimension) const {
  return in_units(arithmetic + kFileLimbCost * static_cast<double>(file_limbs) +
                      kTablesCost * static_cast<double>(primes),
                  dimension);
}

Forecast forecast(const Schedule& schedule, const bfv::Setting& setting, std::size_t batches) {
  UsageDomain domain{setting};
  const std::vector<Usage> usages = walk<Usage>(schedule.steps, domain);
  const std::size_t limb_bytes = setting.shape().dimension * sizeof(Word);

  // Half of a key is in the file, and the other half comes from its seeds.
  const std::size_t key_limbs =
      setting.can_multiply() ? (setting.row_ends().size() + 1) * setting.key_primes() : 0;
  std::size_t prepared_limbs = 0;
  for (std::size_t step = 0; step < usages.size(); ++step)
    if (std::holds_alternative<op::PrepareKey>(schedule.steps[step].operation))
      prepared_limbs += usages[step].limbs;
  Forecast result{.file_limbs = key_limbs + setting.rotation_key_limbs(),
                  .keeps_keys = batches > 1 && prepared_limbs * limb_bytes <= kMostKeptKeyBytes,
                  .primes = domain.primes};

  tally(result, schedule.steps, schedule.sections, usages,
        {batches, setting.plain_moduli().size(), 2 * key_limbs, setting.shape().dimension});
  return result;
}

double least_cost(const Circuit& circuit, std::size_t dimension) {
  // A product with a plaintext, on one limb.
  return in_units(static_cast<double>(circuit.multiplications()) * cost::multiply_plain(1), dimension);
}

}  // namespace hetool::plan
