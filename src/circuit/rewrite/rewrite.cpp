#include "circuit/rewrite/rewrite.h"

#include <algorithm>
#include <map>
#include <set>

#include "circuit/rewrite/adder_trees.h"
#include "circuit/rewrite/conversion.h"
#include "circuit/rewrite/linear_forms.h"
#include "circuit/rewrite/order.h"
#include "circuit/rewrite/proposals.h"
#include "circuit/rewrite/selection.h"

namespace hetool::rewrite {
namespace {

constexpr std::size_t kMaxAlternatives = 4;
constexpr int kMaxRounds = 8;
/// The most depth that is given back for fewer ANDs.
constexpr Depth kMaxSlack = 4;
/// The gates of all the graphs that passes may start from. It bounds time and memory without a clock.
constexpr std::size_t kEffort = 600'000;
constexpr std::size_t kWideCutEffort = 4;

/// Roughly in proportion to the time of an evaluation. The modulus grows with the depth, which gives the
/// power 1; so does the ring, in steps, which gives the power 2.
DoubleWord weight(const Graph& graph, int power) {
  DoubleWord result = (kProductCost - 1) * graph.products() + graph.gates();
  for (int factor = 0; factor < power; ++factor) result *= graph.depth() + 2;
  return result;
}

/// Runs the passes, and keeps the graphs that no other beats in both ANDs and depth.
class Explorer {
 public:
  explicit Explorer(Graph written) {
    keep(written);
    if (spend(written, 1)) written = with_sums_cancelled(written);
    const Graph lean = cheapened(written, kAnyDepth);
    if (spend(lean, 1)) {
      // Old adders stay beside the new ones where something else reads them.
      std::optional<Graph> trees = with_adder_trees(lean);
      if (trees && weight(*trees, 0) < 2 * weight(lean, 0)) flatten(std::move(*trees));
    }
    flatten(lean);
    if (lean.depth() > written.depth()) flatten(cheapened(written, written.depth()));
  }

  /// By rising depth, and so by falling ANDs.
  [[nodiscard]] const std::map<Depth, Graph>& front() const { return front_; }

 private:
  /// Whether a pass over the graph is affordable, with enough left for `more` like it.
  bool spend(const Graph& graph, std::size_t more = 0) {
    const std::size_t effort = graph.gates() * (graph.gates() <= kMaxGatesForWideCuts ? kWideCutEffort : 1);
    if (effort * (1 + more) > effort_left_) return false;
    effort_left_ -= effort;
    return true;
  }

  void keep(const Graph& graph) {
    const Depth depth = graph.depth();
    const auto size = [](const Graph& one) { return std::pair(one.products(), one.size()); };
    for (const auto& [other_depth, other] : front_)
      if (other_depth == depth ? size(other) <= size(graph)
                               : other_depth < depth && other.products() <= graph.products())
        return;
    std::erase_if(front_, [&](const auto& entry) {
      return entry.first >= depth && entry.second.products() >= graph.products();
    });
    front_.emplace(depth, graph);
  }

  /// Depth matters more, so this leaves effort for it.
  Graph cheapened(Graph graph, Depth limit) {
    keep(graph);
    for (int round = 0; round < kMaxRounds && spend(graph, 1); ++round) {
      Graph next = with_sums_cancelled(select(with_cheaper_options(graph, formulas_), limit));
      keep(next);
      if (next.products() >= graph.products()) break;
      graph = std::move(next);
    }
    return graph;
  }

  void flatten(Graph graph) {
    keep(graph);
    for (int round = 0; round < kMaxRounds && spend(graph); ++round) {
      const Graph options = with_shallower_options(graph, formulas_);
      const Depth least = options.depth();
      if (least >= graph.depth()) break;
      for (Depth slack = 1; slack <= kMaxSlack && least + slack < graph.depth(); slack *= 2)
        keep(select(options, least + slack));
      Graph next = cheapened(with_sums_cancelled(select(options, least)), least);
      if (weight(next, 2) > weight(graph, 2)) break;
      graph = std::move(next);
    }
  }

  Formulas formulas_;
  std::map<Depth, Graph> front_;
  std::size_t effort_left_ = kEffort;
};

/// Both ends of the front, and what should be fastest between them. The deepest comes first.
std::set<Depth, std::greater<>> pick_depths(const std::map<Depth, Graph>& front) {
  std::set<Depth, std::greater<>> picked{front.begin()->first, front.rbegin()->first};
  for (int power = 1; picked.size() < std::min(kMaxAlternatives, front.size()); power = 2) {
    std::vector<std::pair<DoubleWord, Depth>> others;
    for (const auto& [depth, graph] : front)
      if (!picked.contains(depth)) others.emplace_back(weight(graph, power), depth);
    picked.insert(std::ranges::min(others).second);
  }
  return picked;
}

}  // namespace

std::vector<Circuit> alternatives(const Circuit& on_bits) {
  const Explorer explorer(to_graph(on_bits));
  std::vector<Circuit> circuits;
  for (const Depth depth : pick_depths(explorer.front())) {
    Circuit circuit = in_frugal_order(to_circuit(explorer.front().at(depth), on_bits));
    // Terms that cancel on the way to a circuit may change its standing.
    if (!circuits.empty() && circuit.depth() >= circuits.back().depth() &&
        circuit.multiplications() >= circuits.back().multiplications())
      continue;
    while (!circuits.empty() && circuit.multiplications() <= circuits.back().multiplications())
      circuits.pop_back();
    if (circuits.empty() || circuit.depth() < circuits.back().depth()) circuits.push_back(std::move(circuit));
  }
  return circuits;
}

}  // namespace hetool::rewrite
