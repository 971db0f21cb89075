#include "circuit/rewrite/selection.h"

#include <algorithm>

namespace hetool::rewrite {
namespace {

constexpr int kMaxSweeps = 3;
/// Comparing two options may walk a long chain, so the walks of one selection have a budget.
constexpr std::size_t kStepsPerNode = 200;

/// Meets the depth with the most preferred options, then trades options by their exact cost, as technology
/// mappers recover area (Mishchenko, Chatterjee and Brayton 2007).
class Selector {
 public:
  Selector(const Graph& graph, Depth limit)
      : graph_(graph),
        limit_(limit),
        chosen_(graph.size()),
        readers_(graph.size()),
        arrivals_(graph.size()),
        steps_left_(kStepsPerNode * graph.size()) {}

  Graph select() && {
    set_deadlines(true);
    for (const Literal output : graph_.outputs()) count_reader(output, Change::add);
    for (int sweep = 0; sweep < kMaxSweeps && improve(); ++sweep) set_deadlines(false);

    Translation translation(graph_);
    for (NodeId node = graph_.first_gate(); node < graph_.size(); ++node)
      if (readers_[node] > 0)
        translation.define(
            node, graph_[node].is_choice() ? translation(chosen_[node]) : translation.copy_gate(node));
    return without_dead_gates(std::move(translation).finish());
  }

 private:
  enum class Change { add, remove };

  /// From the outputs back. A node that nothing reads has no deadline.
  void set_deadlines(bool choose) {
    deadlines_.assign(graph_.size(), kAnyDepth);
    const auto require = [this](Literal literal, Depth deadline) {
      deadlines_[literal.node()] = std::min(deadlines_[literal.node()], deadline);
    };
    for (const Literal output : graph_.outputs()) require(output, limit_);
    for (NodeId id = graph_.size(); id-- > graph_.first_gate();) {
      const Node& node = graph_[id];
      const Depth deadline = deadlines_[id];
      if (node.is_choice()) {
        if (choose)
          chosen_[id] = *std::ranges::find_if(
              graph_.options(id), [&](Literal option) { return graph_.depth(option) <= deadline; });
        require(chosen_[id], deadline);
      } else if (deadline != kAnyDepth) {
        for (const Literal operand : {node.left, node.right})
          require(operand, deadline - (node.is_product() ? 1 : 0));
      }
    }
  }

  /// Returns whether anything changed.
  bool improve() {
    bool changed = false;
    for (NodeId id = graph_.first_gate(); id < graph_.size(); ++id) {
      const Node& node = graph_[id];
      if (!node.is_choice()) {
        arrivals_[id] = std::max(arrival(node.left), arrival(node.right)) + (node.is_product() ? 1 : 0);
        continue;
      }
      if (readers_[id] > 0)
        for (const Literal option : graph_.options(id))
          if (option != chosen_[id] && arrival(option) <= deadlines_[id] && steps_left_ > 0)
            changed = try_option(id, option) || changed;
      arrivals_[id] = arrival(chosen_[id]);
    }
    return changed;
  }

  /// Adding before removing keeps the walks to the gates in which the two options differ.
  bool try_option(NodeId choice, Literal option) {
    const Literal current = chosen_[choice];
    const std::size_t added = count_reader(option, Change::add);
    const std::size_t saved = count_reader(current, Change::remove);
    if (std::pair(added, arrival(option)) < std::pair(saved, arrival(current))) {
      chosen_[choice] = option;
      return true;
    }
    count_reader(current, Change::add);
    count_reader(option, Change::remove);
    return false;
  }

  /// Returns the cost of the gates that thereby come to life, or die.
  std::size_t count_reader(Literal literal, Change change) {
    std::size_t cost = 0;
    for (pending_.push_back(literal); !pending_.empty();) {
      const NodeId id = pending_.back().node();
      pending_.pop_back();
      if (steps_left_ > 0) --steps_left_;
      const std::uint32_t others = change == Change::add ? readers_[id]++ : --readers_[id];
      if (others > 0 || id < graph_.first_gate()) continue;
      const Node& node = graph_[id];
      if (node.is_choice()) {
        pending_.push_back(chosen_[id]);
        continue;
      }
      cost += node.is_product() ? kProductCost : 1;
      pending_.push_back(node.left);
      pending_.push_back(node.right);
    }
    return cost;
  }

  [[nodiscard]] Depth arrival(Literal literal) const { return arrivals_[literal.node()]; }

  const Graph& graph_;
  Depth limit_;
  std::vector<Literal> chosen_;
  /// All three are under the options now chosen.
  std::vector<std::uint32_t> readers_;
  std::vector<Depth> arrivals_;
  std::vector<Depth> deadlines_;
  std::vector<Literal> pending_;
  std::size_t steps_left_;
};

}  // namespace

Graph select(const Graph& with_choices, Depth limit) { return Selector(with_choices, limit).select(); }

}  // namespace hetool::rewrite
