#include "drivers/ckks/schedule/step_writer.h"

#include <algorithm>
#include <cmath>

#include "os/memory_limits.h"

namespace hetool::ckks {
namespace {

/// A key switch may add this much of the noise of the rescaling beside it.
constexpr double kSwitchShare = 0.125;
/// A rotation of cells may add this much of the noise of a rounding.
constexpr double kLoudestPacking = 64;
constexpr std::size_t kFewBatches = 4;
/// Past this a bound means nothing, and has only to stay finite.
constexpr double kHopeless = 1e30;

double size_of(const Real& value) { return abs(value).to_double(); }

Deviation product_of(const Value& left, const Value& right, double slots) {
  const Deviation& a = left.deviation;
  const Deviation& b = right.deviation;
  Deviation result = a + b;
  result.systematic += a.noise() * b.total() + a.approximation * b.noise();
  result.approximation += a.approximation * b.approximation;
  // A product of two errors need not cancel over the slots.
  result.spill = left.masked ? a.spill * (1 + b.total() * std::sqrt(slots))
                             : b.spill * (1 + a.total() * std::sqrt(slots));
  return result;
}

}  // namespace

std::size_t StepWriter::add(Step step) {
  os::watch_memory("planning");
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

Value StepWriter::encode(Wire gate, bool masked, const Real& scale, std::size_t level) {
  const auto [entry, is_new] = plaintexts_.try_emplace({gate, scale, level}, steps_.size());
  if (is_new) add({op::Encode{gate, scale, level}});
  // It is not random, but by Parseval's identity it adds up over the slots as if it were.
  const double error = model_.encoding(size_of(scale)) / size_of(scale);
  return {{level, scale, {.random = error, .spill = error}}, entry->second, true, masked};
}

Real StepWriter::carried(const Real& weight, bool averaged) const {
  return averaged ? weight * context_->slots() / demands_.rows : weight;
}

Real StepWriter::multiplier(const Item& item, const Real& scale) const {
  return scale * carried(item.weight, item.averaged) /
         (item.left.scale * (item.right ? item.right->scale : Real(1)));
}

Real StepWriter::divisor(std::size_t result_level, std::size_t level) const {
  return Real(context_->basis(level).slice(result_level, level).product());
}

mpz_class StepWriter::integer_weight(const Item& item, const Recipe& recipe) const {
  return (multiplier(item, recipe.scale) / Real(item.right ? recipe.product_weight : 1)).rounded();
}

double StepWriter::lost_by_rounding(const Item& item, const Recipe& recipe) const {
  const Real used(integer_weight(item, recipe) * (item.right ? recipe.product_weight : 1));
  return size_of(item.weight * (used / multiplier(item, recipe.scale) - 1));
}

bool StepWriter::rounds_well(const Recipe& recipe) const {
  return std::ranges::all_of(recipe.items, [&](const Item& item) {
    return lost_by_rounding(item, recipe) * context_->usual_scale().get_d() <= model_.rounding() / 2;
  });
}

Deviation StepWriter::deviation_of(const Item& item, const Recipe& recipe) const {
  const Deviation own = item.right
                            ? product_of(item.left, *item.right, static_cast<double>(context_->slots()))
                            : item.left.deviation;
  const double lost = lost_by_rounding(item, recipe);
  return own * (size_of(item.weight) + lost) + Deviation{.approximation = lost};
}

std::size_t StepWriter::prepare(const Value& value, std::size_t level, const mpz_class& weight) {
  const auto [entry, is_new] = factors_.try_emplace({value.step, level, weight}, steps_.size());
  if (is_new) add({op::Prepare{level, weight}, {value.step}});
  return entry->second;
}

bool StepWriter::add_items(const Recipe& recipe, bool averaged, Step& step, Deviation& deviation) {
  auto& combine = std::get<op::Combine>(step.operation);
  std::vector<std::size_t> factors;
  bool has_square = false;
  for (const Item& item : recipe.items) {
    if (item.averaged != averaged) continue;
    deviation = deviation + deviation_of(item, recipe);
    if (!item.right) {
      combine.weights.push_back(integer_weight(item, recipe));
      step.inputs.push_back(item.left.step);
      continue;
    }
    factors.push_back(prepare(item.left, recipe.level, integer_weight(item, recipe)));
    factors.push_back(prepare(*item.right, recipe.level, 1));
    has_square = has_square || (!item.left.is_plain && !item.right->is_plain);
  }
  combine.products = factors.size() / 2;
  combine.product_weight = recipe.product_weight;
  step.inputs.insert(step.inputs.end(), factors.begin(), factors.end());
  return has_square;
}

double StepWriter::add_key(Step& step, double allowed) {
  if (!context_->keys().product_key) throw compile::lacks_key(*name_, "multiplies");
  auto& combine = std::get<op::Combine>(step.operation);
  const double weight = size_of(Real(combine.product_weight));
  const KeySwitch method = combine.method.emplace(model_.choose_switch(combine.level, allowed / weight));
  const auto [entry, is_new] = keys_.try_emplace(method, steps_.size());
  if (is_new) add({op::PrepareKey{method}});
  step.inputs.push_back(entry->second);
  return model_.key_switching(method) * weight;
}

/// The batches are added up with their parts in s^2, so that one key switch serves them all.
std::size_t StepWriter::write_mean(const Recipe& recipe, Deviation& deviation) {
  if (context_->keys().rotation_primes == 0) throw compile::lacks_key(*name_, "adds over rows");
  Step each{op::Combine{recipe.level, recipe.level}};
  Deviation row;
  const bool has_square = add_items(recipe, true, each, row);
  std::size_t total = add({op::Accumulate{}, {add(std::move(each))}});

  const double allowed =
      kSwitchShare * model_.rounding() * size_of(divisor(recipe.result_level, recipe.level));
  double noise = 0;
  if (has_square) {
    Step switched{op::Combine{recipe.level, recipe.level, {1}}, {total}};
    noise += add_key(switched, allowed) + model_.rounding();
    total = add(std::move(switched));
  }
  if (!recipe.is_cell) {
    const KeySwitch method = model_.choose_switch(recipe.level, allowed / model_.averaging_gain());
    noise += (model_.key_switching(method) + model_.rounding()) * model_.averaging_gain();
    total = add({op::Average{method}, {total}});
  }
  deviation =
      deviation + mean_of(row) + Deviation{.systematic = shard_gain() * noise / size_of(recipe.scale)};
  return total;
}

Deviation StepWriter::mean_of(const Deviation& row) const {
  // One ciphertext may stand in every batch, so noise cancels over the slots but not over the batches.
  const double spread = static_cast<double>(demands_.batches) * std::sqrt(context_->slots()) /
                        static_cast<double>(demands_.rows);
  return {.systematic = row.systematic + row.random * std::min(1.0, spread) + row.spill * spread,
          .approximation = row.approximation};
}

bool StepWriter::can_pack_at_base() const {
  return model_.key_switching(model_.choose_switch(context_->base_level(), model_.rounding())) <=
         kLoudestPacking * model_.rounding();
}

/// Each cell is first raised to the largest scale that the last level holds, which the noise then counts
/// against.
std::optional<ColumnEstimate> StepWriter::store_cells(const std::vector<Value>& cells, std::size_t level) {
  const std::size_t base = context_->base_level();
  const Real primes = divisor(base, level);
  const Real largest = primes * std::min(divisor(0, base), Real::scaled(1, kFractionBits)) / 4;
  const KeySwitch method = model_.choose_switch(level, model_.rounding() * size_of(primes));
  const double noise = shard_gain() * ((model_.key_switching(method) + model_.rounding()) *
                                           model_.packing_gain() / size_of(primes) +
                                       model_.rounding());
  Step pack{op::Pack{method}};
  ColumnEstimate estimates;
  for (const Value& cell : cells) {
    const Real weight = floor(largest / abs(cell.scale));
    if (weight < 1) return std::nullopt;
    std::get<op::Pack>(pack.operation).weights.push_back(weight.rounded());
    pack.inputs.push_back(cell.step);
    const Real scale = cell.scale * weight / primes;
    estimates.push_back({base, scale, cell.deviation + Deviation{.systematic = noise / size_of(scale)}});
  }
  std::size_t packed = add(std::move(pack));
  if (level > base) packed = add({op::Combine{level, base, {1}}, {packed}});
  add({op::Store{0, 0, 0, base}, {packed}});
  return estimates;
}

Value StepWriter::write(const Recipe& recipe) {
  const Real primes = divisor(recipe.result_level, recipe.level);
  Value result{{recipe.result_level, recipe.scale / primes, {.approximation = recipe.slack}}};
  Deviation& deviation = result.deviation;
  Step step{op::Combine{recipe.level, recipe.result_level}};
  auto& combine = std::get<op::Combine>(step.operation);
  // With few batches to add up, a cell waits for the others at its smallest size.
  const bool is_early = recipe.is_cell && demands_.batches <= kFewBatches && !recipe.items.empty() &&
                        std::ranges::all_of(recipe.items, &Item::averaged);
  if (!is_early && std::ranges::any_of(recipe.items, &Item::averaged)) {
    combine.weights.emplace_back(1);
    step.inputs.push_back(write_mean(recipe, deviation));
  }
  double noise = recipe.result_level < recipe.level ? model_.rounding() : 0;
  Deviation row;
  if (add_items(recipe, is_early, step, is_early ? row : deviation))
    noise += add_key(step, kSwitchShare * noise * size_of(primes)) / size_of(primes);
  deviation = deviation + mean_of(row);
  result.follows_mean = std::ranges::any_of(
      recipe.items, [](const Item& item) { return item.averaged || item.left.follows_mean; });
  noise *= (is_early              ? static_cast<double>(demands_.batches)
            : result.follows_mean ? shard_gain()
                                  : 1) /
           size_of(result.scale);
  combine.constant = (recipe.constant * result.scale).rounded();
  deviation =
      deviation + Deviation{.random = noise,
                            .approximation = size_of(Real(combine.constant) / result.scale - recipe.constant),
                            .spill = noise};
  if (!(deviation.total() + deviation.spill < kHopeless)) deviation = {kHopeless, 0, 0, kHopeless};

  if (is_early) {
    const mpz_class constant = std::exchange(combine.constant, 0);
    result.step = add({op::Accumulate{}, {add(std::move(step))}});
    if (constant != 0)
      result.step =
          add({op::Combine{
                   .level = result.level, .result_level = result.level, .weights = {1}, .constant = constant},
               {result.step}});
    return result;
  }
  const bool is_copy = step.inputs.size() == 1 && combine.weights[0] == 1 && combine.constant == 0 &&
                       recipe.result_level == recipe.level && !recipe.items[0].left.is_plain;
  result.step = is_copy ? step.inputs[0] : add(std::move(step));
  result.masked = recipe.masked;
  return result;
}

}  // namespace hetool::ckks
