#pragma once

#include <optional>
#include <vector>

#include "drivers/exact/schedule/schedule.h"

namespace hetool::exact {

/// For each input port: what its file says about it, or nothing if it is public.
using InputEstimates = std::vector<std::optional<Estimate>>;

/// When a value is computed: after how many rounds of totals, and then once or for each batch.
struct Phase {
  std::size_t stage = 0;
  bool each_batch = false;

  bool operator==(const Phase&) const = default;
};

/// A value that has to exist as a ciphertext.
struct Node {
  enum class Kind { load, sum, product, plain_product, accumulate, sum_slots, rotate };

  Kind kind = Kind::load;
  /// Earlier nodes; for a product, the left operand and then the right.
  std::vector<std::size_t> operands;
  PortBit input;
  /// The automorphism of a rotation.
  std::size_t exponent = 0;
  /// As in op::Sum and op::MultiplyPlain.
  std::vector<mpz_class> weights;
  Gate plain{Gate::Kind::sum};
  /// The most products on a path to this node, itself included.
  std::size_t depth = 0;
  Phase phase;
  std::vector<PortBit> outputs;
};

/// For the noise model: `estimates` with `weights`, of which there may be none.
[[nodiscard]] std::vector<NoiseModel::Term> weighted_terms(const schedule::Inputs<Estimate>& estimates,
                                                           const std::vector<mpz_class>& weights,
                                                           const NoiseModel& model);

/// The encrypted part of a circuit, phase by phase, less the gates that no output needs. An input is loaded
/// just before its first use. The operands of products are given sides so that, where possible, each has only
/// one.
[[nodiscard]] std::vector<Node> build_dataflow(const Circuit& circuit, const std::vector<bool>& encrypted);

}  // namespace hetool::exact
