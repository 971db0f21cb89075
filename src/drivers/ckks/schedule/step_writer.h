#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "drivers/ckks/schedule/schedule.h"
#include "schemes/ckks/noise_model.h"

namespace hetool::ckks {

/// The result of a step.
struct Value : Estimate {
  std::size_t step = 0;
  bool is_plain = false;
  /// Its exact value is 0 in the slots that hold no row.
  bool masked = false;
  bool follows_mean = false;
};

/// A term of a gate, whose factors have their scales.
struct Item {
  Real weight;
  Value left;
  std::optional<Value> right;
  bool averaged = false;
};

/// A gate, with all its choices made.
struct Recipe {
  std::vector<Item> items;
  Real constant;
  double slack = 0;
  bool masked = false;

  std::size_t level = 0;
  std::size_t result_level = 0;
  /// Before the rescaling.
  Real scale;
  /// An integer that the weights of all products are multiples of.
  mpz_class product_weight = 1;
  /// As in Gate.
  bool is_cell = false;
};

/// Writes the steps of gates, and bounds their errors. It keeps references to its arguments.
class StepWriter {
 public:
  StepWriter(const Context& context, const std::string& name, const compile::Demands& demands)
      : context_(&context), name_(&name), model_(context), demands_(demands) {}

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  std::size_t add(Step step);

  [[nodiscard]] Value encode(Wire gate, bool masked, const Real& scale, std::size_t level);
  [[nodiscard]] Value write(const Recipe& recipe);
  /// Whether rotations at the last level are quiet enough to need no rescaling after them.
  [[nodiscard]] bool can_pack_at_base() const;
  /// Packs cells at this level, and stores them at the last. Nothing if a scale is too large for that.
  [[nodiscard]] std::optional<ColumnEstimate> store_cells(const std::vector<Value>& cells, std::size_t level);

  /// The share of a term's weight that the ciphertext has to carry: a mean over slots is not one over rows.
  [[nodiscard]] Real carried(const Real& weight, bool averaged) const;
  /// The integer that a term would have to be multiplied by, at this scale of the sum.
  [[nodiscard]] Real multiplier(const Item& item, const Real& scale) const;
  /// Whether rounding those to integers loses less than a rescaling's noise does.
  [[nodiscard]] bool rounds_well(const Recipe& recipe) const;
  /// The product of the primes from one level up to another.
  [[nodiscard]] Real divisor(std::size_t result_level, std::size_t level) const;

 private:
  [[nodiscard]] mpz_class integer_weight(const Item& item, const Recipe& recipe) const;
  [[nodiscard]] double lost_by_rounding(const Item& item, const Recipe& recipe) const;
  [[nodiscard]] Deviation deviation_of(const Item& item, const Recipe& recipe) const;

  /// Adds the items that are averaged, or the others. Returns whether there is a part in s^2.
  bool add_items(const Recipe& recipe, bool averaged, Step& step, Deviation& deviation);
  /// Adds the key to a step, and returns the noise of the switch.
  double add_key(Step& step, double allowed);
  /// What the error of each row leaves in their mean.
  [[nodiscard]] Deviation mean_of(const Deviation& row) const;
  /// Returns the step that has the averaged items in every slot or, for a cell, in the mean of its slots.
  std::size_t write_mean(const Recipe& recipe, Deviation& deviation);
  std::size_t prepare(const Value& value, std::size_t level, const mpz_class& weight);
  /// What follows a mean is done by each shard, and their roundings are independent.
  [[nodiscard]] double shard_gain() const { return std::sqrt(demands_.shards); }

  const Context* context_;
  const std::string* name_;
  NoiseModel model_;
  compile::Demands demands_;

  std::vector<Step> steps_;
  std::map<std::tuple<std::size_t, std::size_t, mpz_class>, std::size_t> factors_;
  std::map<std::tuple<Wire, Real, std::size_t>, std::size_t> plaintexts_;
  std::map<KeySwitch, std::size_t> keys_;
};

}  // namespace hetool::ckks
