#include "drivers/exact/schedule/forecast.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <variant>

#include "schemes/exact/cost_model.h"
#include "schemes/exact/variants.h"

namespace hetool::exact {
namespace {

constexpr std::size_t kMostKeptKeyBytes = std::size_t{128} << 20;

/// The domain of time and memory.
struct UsageDomain {
  using In = const schedule::Inputs<schedule::Usage>&;

  schedule::Usage operator()(const op::Load& load, In /*in*/) const {
    return {.limbs = context.limbs(load.level), .file_limbs = context.limbs(load.level)};
  }
  schedule::Usage operator()(const op::Sum& sum, In in) const {
    std::size_t highest = sum.level;
    for (const schedule::Usage* term : in) highest = std::max(highest, level_of(*term));
    return {cost::sum(context, in.size(), highest, sum.level), context.limbs(sum.level),
            context.limbs(highest) / 2};
  }
  schedule::Usage operator()(const op::Mask& mask, In /*in*/) const {
    return {cost::sum(context, 1, mask.level + 1, mask.level), context.limbs(mask.level)};
  }
  schedule::Usage operator()(const op::Lift& lift, In /*in*/) {
    primes = std::max(primes, lift.tensor.primes);
    trim.insert(lift.tensor.trim.begin(), lift.tensor.trim.end());
    return usage(rules.lift_effort(context, lift.side, lift.tensor));
  }
  schedule::Usage operator()(const op::PrepareKey& key, In /*in*/) {
    primes = std::max(primes, key.method.key_primes);
    return usage(rules.key_effort(context, key.method));
  }
  schedule::Usage operator()(const op::Multiply& product, In in) const {
    Effort effort = rules.product_effort(context, product.method);
    effort.cost += cost::real(product.terms - 1) * cost::further_term(product.method);
    if (product.hoisting)
      effort.cost += cost::joined_rotations(context, *product.hoisting, in.size() - 2 * product.terms - 2,
                                            product.method.tensor.primes);
    return usage(effort);
  }
  schedule::Usage operator()(const op::MultiplyPlain& product, In in) const {
    const std::size_t limbs = context.limbs(product.level);
    return {cost::sum(context, 1, level_of(*in[0]), product.level) +
                cost::multiply_plain(divide_rounding_up(limbs, 2)),
            limbs, limbs};
  }
  schedule::Usage operator()(const op::Accumulate& sum, In in) const {
    return {cost::sum(context, 2, level_of(*in[0]), sum.level), 2 * sum.level, 2 * sum.level};
  }
  schedule::Usage operator()(const op::PrepareRotations& keys, In /*in*/) {
    primes = std::max(primes, keys.method.key_primes);
    const std::size_t count = context.rotations().size();
    return {static_cast<double>(count) * cost::prepare_key(context, keys.method),
            2 * count * cost::digit_limbs(context, keys.method),
            2 * context.rotation_row_ends().size() * context.rotation_primes()};
  }

  schedule::Usage operator()(const op::PrepareShift& key, In /*in*/) {
    primes = std::max(primes, context.key_primes());
    const std::size_t stored = key.rows * context.key_primes();
    // It is read again whenever it is prepared.
    return {(2 + schedule::kFileLimbCost) * cost::real(stored), 2 * stored};
  }
  schedule::Usage operator()(const op::Hoist& hoist, In /*in*/) const {
    const Hoisting& method = hoist.method;
    const std::size_t digits = divide_rounding_up(method.level, method.digit_rows * context.row_primes());
    return {cost::hoist(context, method), method.level + digits * (method.level + method.spare_primes),
            method.level};
  }
  schedule::Usage operator()(const op::Rotate& rotation, In in) const {
    const Hoisting& method = rotation.method;
    return {cost::rotate(context, method, in.size() - 1), 2 * method.level, 2 * method.spare_primes};
  }
  schedule::Usage operator()(const op::SumSlots& sum, In in) const {
    // Each further value takes about one stage more, and each level of their tree keeps a ciphertext.
    const std::size_t further = in.size() - 2;
    return {cost::sum_slots(context, sum.method) *
                (1 + cost::real(further) / cost::real(context.rotations().size())),
            2 * sum.method.level,
            cost::switch_scratch_limbs(context, sum.method) + 4 * sum.method.key_primes +
                4 * sum.method.level * std::bit_width(further)};
  }
  schedule::Usage operator()(const op::Store& /*store*/, In in) const { return {.file_limbs = in[0]->limbs}; }

  [[nodiscard]] std::size_t level_of(const schedule::Usage& ciphertext) const {
    return ciphertext.limbs / context.limbs(1);
  }
  static schedule::Usage usage(const Effort& effort) {
    return {effort.cost, effort.limbs, effort.scratch_limbs};
  }

  const Context& context;
  const ProductRules& rules;
  /// Those that need tables: a prefix of the context's, and others.
  std::size_t primes = 0;
  std::set<Word> trim;
};

}  // namespace

schedule::Forecast forecast(const Schedule& schedule, const Context& context, std::size_t batches,
                            std::size_t plain_primes) {
  UsageDomain domain{context, rules_of(context)};
  std::vector<schedule::Usage> usages = schedule::walk<schedule::Usage>(schedule.steps, domain);
  const std::size_t limb_bytes = context.shape().dimension * sizeof(Word);

  // Half of a key is in the file, and the other half comes from its seeds.
  const std::size_t key_limbs =
      context.can_multiply() ? (context.product_rows() + 1) * context.limbs(context.key_primes()) : 0;
  std::size_t prepared_limbs = 0;
  for (std::size_t step = 0; step < usages.size(); ++step)
    if (schedule.steps[step].prepares_key() &&
        !std::holds_alternative<op::PrepareRotations>(schedule.steps[step].operation))
      prepared_limbs += usages[step].limbs;
  schedule::Forecast result{.file_limbs = key_limbs / context.parts() + context.rotation_key_limbs(),
                            .keeps_keys = batches > 1 && prepared_limbs * limb_bytes <= kMostKeptKeyBytes,
                            .primes = domain.primes + domain.trim.size()};

  for (std::size_t step = 0; step < usages.size(); ++step)
    if (schedule.steps[step].prepares_key() ||
        std::holds_alternative<op::Lift>(schedule.steps[step].operation))
      usages[step].limbs *= schedule::operand_growth(context.shape());
  schedule::tally(
      result, schedule.steps, schedule.sections, usages,
      {batches, plain_primes > 0 ? plain_primes : context.plain_moduli().size(), key_limbs, context.shape()});
  return result;
}

}  // namespace hetool::exact
