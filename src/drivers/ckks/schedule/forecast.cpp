#include <algorithm>
#include <bit>
#include <variant>

#include "drivers/ckks/schedule/schedule.h"
#include "rlwe/cost.h"
#include "schemes/ckks/evaluator.h"
#include "schemes/ckks/noise_model.h"
#include "schemes/ckks/parameters.h"

namespace hetool::ckks {
namespace {

namespace cost = rlwe::cost;

/// In transforms: the embedding in fixed point, and one limb of an automorphism.
constexpr double kEmbeddingCost = 40;
constexpr double kAutomorphismCost = 1;

double real(std::size_t count) { return static_cast<double>(count); }

/// The domain of time and memory.
struct UsageDomain {
  using In = const schedule::Inputs<schedule::Usage>&;

  schedule::Usage operator()(const op::Load& load, In /*in*/) const {
    const bool is_cut = load.level < context.top_level();
    return {.limbs = 2 * load.level,
            .scratch_limbs = is_cut ? 2 * context.top_level() : 0,
            .file_limbs = 2 * context.top_level()};
  }
  schedule::Usage operator()(const op::Encode& plain, In /*in*/) const {
    return {kEmbeddingCost + 4 * cost::kPass * real(plain.level), plain.level};
  }
  schedule::Usage operator()(const op::Prepare& factor, In /*in*/) const {
    return {2 * (1 + 2 * cost::kPass) * real(factor.level), 2 * factor.level};
  }
  schedule::Usage operator()(const op::PrepareKey& key, In /*in*/) const {
    return {prepare_key_cost(key.method), 2 * digit_limbs(key.method)};
  }
  schedule::Usage operator()(const op::Combine& sum, In /*in*/) const {
    const std::size_t dropped = sum.level - sum.result_level;
    schedule::Usage usage{2 * cost::kPass * real((sum.weights.size() + 2) * sum.level), 2 * sum.result_level,
                          3 * sum.level};
    usage.cost += 4 * real(sum.products) * cost::operand_product(sum.level);
    if (sum.products > 0) usage.cost += real(sum.level) * (sum.method ? 1 : 3);
    if (dropped > 0) usage.cost += 2 * cost::conversion(dropped, sum.result_level);
    if (sum.method) {
      usage.cost += switch_cost(context, *sum.method);
      usage.scratch_limbs += switch_scratch_limbs(*sum.method);
    }
    return usage;
  }
  schedule::Usage operator()(const op::Accumulate& /*sum*/, In in) const {
    return {2 * cost::kPass * real(in[0]->limbs), in[0]->limbs};
  }
  schedule::Usage operator()(const op::Average& average, In in) const {
    const KeySwitch& method = average.method;
    const std::size_t keys = context.rotations().size();
    const std::size_t stages = std::bit_width(std::min(in.size(), kMostPackedSums) - 1);
    const std::size_t packs = divide_rounding_up(in.size(), kMostPackedSums);
    const std::size_t rotations = 2 * (in.size() - packs) + packs * (keys - stages);
    const std::size_t stored = context.rows(method.level).size() * parameters.keys().rotation_basis.size();
    return {real(keys) * prepare_key_cost(method) +
                real(rotations) * (switch_cost(context, method) + 4 * kAutomorphismCost * real(method.level)),
            2 * in.size() * method.level,
            2 * (stages + 2) * digit_limbs(method) + 2 * stored + 4 * in.size() * method.level, keys * stored,
            in.size() == 1 ? 0 : 8 * method.level + 2 * method.special + switch_scratch_limbs(method)};
  }
  schedule::Usage operator()(const op::Pack& pack, In in) const {
    const KeySwitch& method = pack.method;
    const std::size_t keys = context.rotations().size();
    const std::size_t stored = context.rows(method.level).size() * parameters.keys().rotation_basis.size();
    return {real(keys) * prepare_key_cost(method) +
                real(in.size() + keys) *
                    (switch_cost(context, method) + 4 * kAutomorphismCost * real(method.level)),
            2 * method.level, 2 * digit_limbs(method) + 2 * stored + (in.size() + 2) * method.level,
            keys * stored, 12 * method.level + 2 * method.special + switch_scratch_limbs(method)};
  }
  schedule::Usage operator()(const op::Pick& pick, In /*in*/) const { return {.limbs = 2 * pick.level}; }
  schedule::Usage operator()(const op::Store& store, In /*in*/) const {
    return {.file_limbs = 2 * store.level};
  }

  [[nodiscard]] double prepare_key_cost(const KeySwitch& method) const {
    return cost::prepare_key(context.rows(method.level).size(), context.digits(method).size(),
                             method.level + method.special);
  }
  [[nodiscard]] std::size_t switch_scratch_limbs(const KeySwitch& method) const {
    return cost::digit_scratch_limbs(context.digits(method).size(), method.level,
                                     method.level + method.special);
  }
  [[nodiscard]] std::size_t digit_limbs(const KeySwitch& method) const {
    return context.digits(method).size() * (method.level + method.special);
  }

  const Parameters& parameters;
  const Context& context;
};

}  // namespace

schedule::Forecast forecast(const Schedule& schedule, const Parameters& parameters, std::size_t batches) {
  UsageDomain domain{parameters, context_of(parameters)};
  const KeyLayout& keys = parameters.keys();
  const std::size_t key_limbs = keys.product_rows.size() * keys.basis.size();
  schedule::Forecast result{.file_limbs = key_limbs, .primes = keys.basis.size()};
  // Each eval checks the keys that it does not use.
  if (std::ranges::none_of(schedule.steps, &Step::rotation_level))
    result.file_limbs += keys.rotations.size() * keys.rotation_rows.size() * keys.rotation_basis.size();
  schedule::tally(result, schedule.steps, schedule.sections,
                  schedule::walk<schedule::Usage>(schedule.steps, domain),
                  {.batches = batches, .resident_limbs = 2 * key_limbs, .shape = parameters.shape()});
  return result;
}

}  // namespace hetool::ckks
