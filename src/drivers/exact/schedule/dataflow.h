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
  enum class Kind { load, sum, product, plain_product, accumulate, sum_slots, rotate, pack };

  [[nodiscard]] bool is_linear() const { return kind == Kind::sum || kind == Kind::pack; }

  Kind kind = Kind::load;
  /// Earlier nodes; for a sum of products, the left and then the right operand of each.
  std::vector<std::size_t> operands;
  PortBit input;
  /// A rotation is the sum of a packed word, rotated to the right by each of these.
  std::vector<std::size_t> amounts;
  /// As in op::Sum and op::MultiplyPlain.
  std::vector<mpz_class> weights;
  Plain plain;
  /// The most products on a path to this node, itself included.
  std::size_t depth = 0;
  Phase phase;
  std::vector<PortBit> outputs;
  /// It loads the last wire of its port.
  bool ends_port = false;
};

/// For the noise model: `estimates` with `weights`, of which there may be none.
[[nodiscard]] std::vector<NoiseModel::Term> weighted_terms(const schedule::Inputs<Estimate>& estimates,
                                                           const std::vector<mpz_class>& weights,
                                                           const NoiseModel& model);

/// Adds a node after its operands, with its depth, and returns its index.
std::size_t append_node(std::vector<Node>& nodes, Node node);

/// Gives the operands of products their sides so that, where possible, each has only one.
void assign_sides(std::vector<Node>& nodes);

/// The encrypted part of a circuit, phase by phase, less the gates that no output needs. An input is loaded
/// just before its first use, and the operands of products have their sides. With `sums_jointly`, one node
/// adds up the slots of all the cells of a summary.
[[nodiscard]] std::vector<Node> build_dataflow(const Circuit& circuit, const std::vector<bool>& encrypted,
                                               bool sums_jointly = false);

}  // namespace hetool::exact
