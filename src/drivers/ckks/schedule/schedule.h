#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "compile/plan.h"
#include "drivers/ckks/lower/circuit.h"
#include "schemes/ckks/estimate.h"

namespace hetool::ckks {

namespace op {

struct Load {
  std::size_t input;
  std::size_t wire;
  /// The file may have more.
  std::size_t level;
};
/// Makes a plaintext of a clear gate or of the mask.
struct Encode {
  Wire gate;
  Real scale;
  std::size_t level;
};
/// Takes a ciphertext or a plaintext, and makes a factor.
struct Prepare {
  std::size_t level;
  mpz_class weight = 1;
};
struct PrepareKey {
  KeySwitch method;
};
/// Takes a term for each weight, two factors for each product, and a prepared key if it has a method.
struct Combine {
  std::size_t level;
  std::size_t result_level;
  std::vector<mpz_class> weights;
  std::size_t products = 0;
  mpz_class product_weight = 1;
  /// At the scale of the result.
  mpz_class constant;
  std::optional<KeySwitch> method;
};
/// Takes a ciphertext. After the last batch, its result is the sum of what it gave for each.
struct Accumulate {};
/// Takes ciphertexts, and gives the mean of the slots of each.
struct Average {
  KeySwitch method;
};
/// Takes the result of an Average.
struct Pick {
  std::size_t index;
  std::size_t level;
};
/// Takes cells, and gives one ciphertext with a multiple of each.
struct Pack {
  KeySwitch method;
  std::vector<mpz_class> weights;
};
/// Takes a ciphertext.
struct Store {
  std::size_t output;
  std::size_t wire;
  /// The row of a summary.
  std::size_t row;
  std::size_t level;
  /// In a shard that leaves a constant to another.
  bool is_zero = false;
};

}  // namespace op

/// A step's result is named by its index.
struct Step {
  std::variant<op::Load, op::Encode, op::Prepare, op::PrepareKey, op::Combine, op::Accumulate, op::Average,
               op::Pick, op::Pack, op::Store>
      operation;
  std::vector<std::size_t> inputs;

  [[nodiscard]] bool accumulates() const { return std::holds_alternative<op::Accumulate>(operation); }
  [[nodiscard]] bool prepares_key() const { return std::holds_alternative<op::PrepareKey>(operation); }
  /// The level of the rotation keys that it uses, or 0.
  [[nodiscard]] std::size_t rotation_level() const {
    if (const auto* average = std::get_if<op::Average>(&operation)) return average->method.level;
    const auto* pack = std::get_if<op::Pack>(&operation);
    return pack != nullptr ? pack->method.level : 0;
  }
};

struct Schedule {
  std::vector<Step> steps;
  std::vector<schedule::Section> sections;
  std::vector<ColumnEstimate> outputs;
};

/// A circuit needs more levels than its inputs have.
struct TooDeep : Error {
  using Error::Error;
};

/// Chooses every level and scale, and bounds the errors. `inputs` has an entry for each input column of the
/// analysis, which is empty for a public one. The schedule depends only on the arguments, never on the
/// machine.
[[nodiscard]] Schedule make_schedule(const Circuit& circuit, const std::vector<ColumnEstimate>& inputs,
                                     const Context& context, const compile::Demands& demands);

/// Puts steps in order, and into passes over the batches. Each Average comes with one input, and leaves
/// packed with all others of its pass and level. What has a value for each row is done again in each pass
/// that needs it. Keys are prepared once before a pass or, where that has only one batch, each at its first
/// use.
[[nodiscard]] Schedule arrange(const std::vector<Step>& steps, bool is_summary, bool has_one_batch);

[[nodiscard]] schedule::Forecast forecast(const Schedule& schedule, const Parameters& parameters,
                                          std::size_t batches);

}  // namespace hetool::ckks
