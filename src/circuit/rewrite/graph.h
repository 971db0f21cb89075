#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace hetool::rewrite {

using NodeId = std::uint32_t;
/// In ANDs.
using Depth = std::uint32_t;

/// A node or its negation. Node 0 is the constant 0.
class Literal {
 public:
  constexpr Literal() = default;
  constexpr explicit Literal(NodeId node) : code_(2 * node) {}

  [[nodiscard]] constexpr NodeId node() const { return code_ / 2; }
  [[nodiscard]] constexpr bool is_negated() const { return code_ % 2 == 1; }
  [[nodiscard]] constexpr Literal negated_if(bool condition) const {
    Literal result;
    result.code_ = code_ ^ (condition ? 1 : 0);
    return result;
  }
  constexpr Literal operator!() const { return negated_if(true); }
  auto operator<=>(const Literal&) const = default;

 private:
  std::uint32_t code_ = 0;
};

constexpr Literal kZero;
constexpr Literal kOne = !kZero;

struct Node {
  enum class Kind : std::uint8_t { source, sum, product, choice };

  Kind kind = Kind::source;
  /// A choice has that of its shallowest option.
  Depth depth = 0;
  Literal left;
  Literal right;
  std::uint32_t choice_index = 0;

  [[nodiscard]] bool is_sum() const { return kind == Kind::sum; }
  [[nodiscard]] bool is_product() const { return kind == Kind::product; }
  [[nodiscard]] bool is_choice() const { return kind == Kind::choice; }
};

/// XORs and ANDs of two operands each, in which no gate occurs twice and none has a constant operand. A node
/// follows its operands, and those of an XOR are never negated.
///
/// A choice stands for any one of several equal literals. Passes only propose them, and `select` decides.
class Graph {
 public:
  explicit Graph(std::size_t inputs) : inputs_(inputs), nodes_(inputs + 1) {}

  Literal add_sum(Literal left, Literal right);
  Literal add_product(Literal left, Literal right);
  /// The shallowest tree for them; 1 if there are none.
  Literal add_product(std::vector<Literal> factors);
  /// The options come in order of preference.
  Literal add_choice(const std::vector<Literal>& options);
  void add_output(Literal output) { outputs_.push_back(output); }

  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  [[nodiscard]] static Literal input(std::size_t index) { return Literal(static_cast<NodeId>(index + 1)); }
  [[nodiscard]] NodeId first_gate() const { return static_cast<NodeId>(inputs_ + 1); }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  [[nodiscard]] const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] std::span<const Literal> options(NodeId choice) const {
    return choices_[nodes_[choice].choice_index];
  }
  [[nodiscard]] const std::vector<Literal>& outputs() const { return outputs_; }

  [[nodiscard]] Depth depth(Literal literal) const { return nodes_[literal.node()].depth; }
  [[nodiscard]] Depth depth() const;
  [[nodiscard]] std::size_t gates() const { return size() - first_gate(); }
  [[nodiscard]] std::size_t products() const { return products_; }
  /// For each node, the outputs and the live gates that read it. The graph must have no choices.
  [[nodiscard]] std::vector<std::uint32_t> count_readers() const;

 private:
  Literal find_or_add(Node::Kind kind, Literal left, Literal right);
  NodeId& slot_of(Node::Kind kind, Literal left, Literal right);

  std::size_t inputs_;
  std::vector<Node> nodes_;
  std::vector<std::vector<Literal>> choices_;
  std::vector<Literal> outputs_;
  std::size_t products_ = 0;
  /// The gates, by open addressing; 0 is a free slot.
  std::vector<NodeId> slots_;
};

/// Builds a graph from another, node by node in order.
class Translation {
 public:
  explicit Translation(const Graph& source);

  [[nodiscard]] Graph& target() { return target_; }
  /// What stands for a literal of the source.
  [[nodiscard]] Literal operator()(Literal literal) const {
    return images_[literal.node()].negated_if(literal.is_negated());
  }
  [[nodiscard]] Literal operator()(NodeId node) const { return images_[node]; }
  void define(NodeId node, Literal image) { images_[node] = image; }
  /// The same XOR or AND, of what stands for its operands.
  Literal copy_gate(NodeId gate);
  [[nodiscard]] Graph finish() &&;

 private:
  const Graph& source_;
  Graph target_;
  std::vector<Literal> images_;
};

[[nodiscard]] Graph without_dead_gates(const Graph& graph);

}  // namespace hetool::rewrite
