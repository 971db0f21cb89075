#include <algorithm>
#include <cmath>
#include <limits>

#include "drivers/exact/schedule/planner.h"
#include "drivers/exact/search/search_space.h"
#include "schemes/exact/methods.h"
#include "schemes/exact/parameters.h"
#include "schemes/registry.h"

namespace hetool::exact {
namespace {

/// Larger rotation keys than these are made fewer, and used more often. General parameters may never use
/// theirs, but each `eval` has to read them.
constexpr std::size_t kGeneralRotationBytes = std::size_t{16} << 20;
constexpr std::size_t kSpecificRotationBytes = std::size_t{128} << 20;

Parameters with_rotation_keys(ParameterSpec spec, std::size_t primes, std::size_t most_bytes) {
  spec.keys.rotation_primes = primes;
  for (spec.keys.rotation_radix = 2;; spec.keys.rotation_radix *= 2) {
    Parameters parameters = schemes::check(spec, "paramgen");
    const std::size_t limb_bytes = parameters.shape().dimension * kernels::kMaxPrimeBits / 8;
    if (context_of(parameters).rotation_key_limbs() * limb_bytes <= most_bytes ||
        spec.keys.rotation_radix == kMaxRotationRadix)
      return parameters;
  }
}

/// General parameters have room for a sum over the rows of their deepest result, or for a mask on it where
/// its unused slots would show something. This gives the budget that is then left.
double final_budget_bits(const SearchSpace& space, const Parameters& parameters, const NoiseModel& model,
                         const Estimate& deepest) {
  const ColumnSpec column{"x", {}};
  const search::Request& request = space.request();
  double bits = std::numeric_limits<double>::infinity();
  if (space.workload().rotates) {
    Circuit circuit("total");
    circuit.set_summary_rows(1);
    circuit.add_output({column, {circuit.add_gate({Gate::Kind::total, circuit.add_input(column)})}});
    const std::size_t batches = divide_rounding_up(request.most_rows(), parameters.slots());
    bits = make_schedule(circuit, {deepest}, model, {batches, std::min(batches, request.shards.value_or(1))})
               .budget_bits;
  }
  if (space.pads_with_first_row() || request.no_sharing) return bits;
  Circuit circuit("mask");
  const Wire rows = circuit.add_input(column)[0];
  circuit.add_output({column, {circuit.add_product(rows, circuit.add_input({"mask", {}})[0])}});
  return std::min(bits, make_schedule(circuit, {deepest, std::nullopt}, model).budget_bits);
}

search::Choice judged(const SearchSpace& space, search::Assessment assessment) {
  search::Choice choice = std::move(assessment.choice);
  const NoiseModel model(context_of(choice.parameters));
  const double planned_surplus = choice.surplus_bits;
  // A result may be quieter than its inputs, if it is a constant.
  assessment.results.insert(assessment.results.begin(), choice.parameters.fresh_column({"x", {}}, {}, false));
  const auto estimate = [&model](const StoredColumn& column) {
    return estimate_of(model.context(), column).value();
  };
  choice.budget_bits = std::numeric_limits<double>::infinity();
  for (const StoredColumn& result : assessment.results)
    if (const double bits = model.last_budget_bits(estimate(result)); bits < choice.budget_bits) {
      choice.budget_bits = bits;
      choice.weakest = result;
    }
  choice.surplus_bits = choice.budget_bits - space.budget_bits();
  // The further bit is for a sum of two values.
  if (space.is_general())
    choice.surplus_bits = std::min(
        choice.surplus_bits,
        final_budget_bits(space, choice.parameters, model, estimate(choice.weakest)) - kMinBudgetBits - 1);
  // Other parameters have had their floods planned.
  if (space.is_general() && choice.parameters.purpose().has_headroom)
    choice.surplus_bits -= model.headroom_bits(choice.parameters.floods(space.request().shards.value_or(1)));
  // The parts of a joint key bring their floods later, and so may a result that is passed on.
  else if (choice.parameters.purpose().has_headroom)
    choice.surplus_bits = std::min(choice.surplus_bits, planned_surplus);
  return choice;
}

}  // namespace

search::Choice SearchSpace::assess(ParameterSpec spec) const {
  const auto assess_under = [this](const Parameters& parameters) {
    return search::assess(workload(), request(), parameters);
  };
  if (!workload().rotates) return judged(*this, assess_under(schemes::check(std::move(spec), "paramgen")));
  const std::size_t most_bytes = is_general() ? kGeneralRotationBytes : kSpecificRotationBytes;
  std::size_t primes = spec.crypto.moduli.size() + spec.crypto.special_moduli.size();
  if (serves_any_query()) {
    // A query adds up its slots last of all, when few primes are left. These leave room for a product after
    // that.
    constexpr double kBitsBesidePlaintexts = 160;
    const double bits = 2 * std::log2(spec.crypto.plain_moduli.back()) + kBitsBesidePlaintexts;
    search::Choice choice = judged(*this, assess_under(with_rotation_keys(spec, primes, most_bytes)));
    choice.parameters = with_rotation_keys(
        std::move(spec), std::min(primes, static_cast<std::size_t>(std::ceil(bits / kernels::kMaxPrimeBits))),
        kSpecificRotationBytes);
    return choice;
  }
  if (!is_general()) primes = assess_under(with_rotation_keys(spec, primes, most_bytes)).rotation_primes;
  return judged(*this, assess_under(with_rotation_keys(std::move(spec), primes, most_bytes)));
}

}  // namespace hetool::exact
