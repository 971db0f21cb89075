#include "schedule/forecast.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "schemes/exact/cost_model.h"
#include "schemes/exact/variants.h"

namespace hetool::plan {
namespace {

namespace cost = exact::cost;

constexpr std::size_t kMostKeptKeyBytes = std::size_t{128} << 20;

/// The domain of time and memory.
struct UsageDomain {
  using In = const Inputs<Usage>&;

  Usage operator()(const op::Load& load, In /*in*/) const {
    return {.limbs = setting.limbs(load.level), .file_limbs = setting.limbs(load.level)};
  }
  Usage operator()(const op::Sum& sum, In in) const {
    std::size_t highest = sum.level;
    for (const Usage* term : in) highest = std::max(highest, level_of(*term));
    return {cost::sum(setting, in.size(), highest, sum.level), setting.limbs(sum.level),
            setting.limbs(highest) / 2};
  }
  Usage operator()(const op::Mask& mask, In /*in*/) const {
    return {cost::sum(setting, 1, mask.level + 1, mask.level), setting.limbs(mask.level)};
  }
  Usage operator()(const op::Lift& lift, In /*in*/) {
    primes = std::max(primes, lift.tensor.primes);
    trim.insert(lift.tensor.trim.begin(), lift.tensor.trim.end());
    return usage(rules.lift_effort(setting, lift.side, lift.tensor));
  }
  Usage operator()(const op::PrepareKey& key, In /*in*/) {
    primes = std::max(primes, key.method.key_primes);
    return usage(rules.key_effort(setting, key.method));
  }
  Usage operator()(const op::Multiply& product, In /*in*/) const {
    return usage(rules.product_effort(setting, product.method));
  }
  Usage operator()(const op::MultiplyPlain& product, In in) const {
    const std::size_t limbs = setting.limbs(product.level);
    return {cost::sum(setting, 1, level_of(*in[0]), product.level) +
                cost::multiply_plain(divide_rounding_up(limbs, 2)),
            limbs, limbs};
  }
  Usage operator()(const op::Accumulate& sum, In in) const {
    return {cost::sum(setting, 2, level_of(*in[0]), sum.level), 2 * sum.level, 2 * sum.level};
  }
  Usage operator()(const op::PrepareRotations& keys, In /*in*/) {
    primes = std::max(primes, keys.method.key_primes);
    const std::size_t count = setting.rotations().size();
    return {static_cast<double>(count) * cost::prepare_key(setting, keys.method),
            2 * count * cost::digit_limbs(setting, keys.method),
            2 * setting.rotation_key_limbs() / std::max<std::size_t>(count, 1)};
  }
  Usage operator()(const op::SumSlots& sum, In /*in*/) const {
    return {cost::sum_slots(setting, sum.method), 2 * sum.method.level,
            cost::switch_scratch_limbs(setting, sum.method) + 4 * sum.method.key_primes};
  }
  Usage operator()(const op::Store& /*store*/, In in) const { return {.file_limbs = in[0]->limbs}; }

  [[nodiscard]] std::size_t level_of(const Usage& ciphertext) const {
    return ciphertext.limbs / setting.limbs(1);
  }
  static Usage usage(const exact::Effort& effort) {
    return {effort.cost, effort.limbs, effort.scratch_limbs};
  }

  const exact::Setting& setting;
  const exact::ProductRules& rules;
  /// Those that need tables: a prefix of the setting's, and others.
  std::size_t primes = 0;
  std::set<Word> trim;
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

Forecast forecast(const Schedule& schedule, const exact::Setting& setting, std::size_t batches) {
  UsageDomain domain{setting, exact::rules_of(setting)};
  std::vector<Usage> usages = walk<Usage>(schedule.steps, domain);
  const std::size_t limb_bytes = setting.shape().dimension * sizeof(Word);

  // Half of a key is in the file, and the other half comes from its seeds.
  const std::size_t key_limbs =
      setting.can_multiply() ? (setting.product_rows() + 1) * setting.limbs(setting.key_primes()) : 0;
  std::size_t prepared_limbs = 0;
  for (std::size_t step = 0; step < usages.size(); ++step)
    if (std::holds_alternative<op::PrepareKey>(schedule.steps[step].operation))
      prepared_limbs += usages[step].limbs;
  Forecast result{.file_limbs = key_limbs / setting.parts() + setting.rotation_key_limbs(),
                  .keeps_keys = batches > 1 && prepared_limbs * limb_bytes <= kMostKeptKeyBytes,
                  .primes = domain.primes + domain.trim.size()};

  for (std::size_t step = 0; step < usages.size(); ++step)
    if (schedule.steps[step].prepares_key() ||
        std::holds_alternative<op::Lift>(schedule.steps[step].operation))
      usages[step].limbs *= operand_growth(setting.shape());
  tally(result, schedule.steps, schedule.sections, usages,
        {batches, setting.plain_moduli().size(), key_limbs, setting.shape()});
  return result;
}

double least_cost(const Circuit& circuit, std::size_t dimension) {
  // A product with a plaintext, on one limb.
  return in_units(static_cast<double>(circuit.multiplications()) * cost::multiply_plain(1), dimension);
}

}  // namespace hetool::plan
