#include "circuit/rewrite/adders.h"

#include <algorithm>
#include <map>
#include <optional>

#include "circuit/rewrite/cuts.h"

namespace hetool::rewrite {
namespace {

constexpr std::size_t kMaxGatesInAdder = 16;

class AdderFinder {
 public:
  explicit AdderFinder(const Graph& graph) : graph_(graph), cuts_(graph, 3), is_taken_(graph.size()) {}

  /// Full adders go first, since one is often made of two half adders.
  std::vector<Adder> find() && {
    find_with(3);
    find_with(2);
    return std::move(adders_);
  }

 private:
  void find_with(std::size_t inputs) {
    const TruthTable parity = kVariables[0] ^ kVariables[1] ^ (inputs == 3 ? kVariables[2] : 0);
    std::map<std::array<NodeId, kMaxLeaves>, Literal> parities;
    for (NodeId gate = graph_.first_gate(); gate < graph_.size(); ++gate)
      for (const Cut& cut : cuts_[gate])
        if (cut.size == inputs && negated_if(cut.function, has_bit(cut.function, 0)) == parity)
          parities.emplace(cut.leaves, Literal(gate).negated_if(has_bit(cut.function, 0)));

    for (NodeId gate = graph_.first_gate(); gate < graph_.size(); ++gate)
      for (const Cut& cut : cuts_[gate]) {
        if (cut.size != inputs || is_taken_[gate]) continue;
        const auto sum = parities.find(cut.leaves);
        if (sum == parities.end() || is_taken_[sum->second.node()]) continue;
        if (const std::optional<Adder> adder = as_adder(gate, cut, sum->second)) take(*adder, cut);
      }
  }

  /// If the gate is the majority of the leaves, with some of them negated.
  static std::optional<Adder> as_adder(NodeId gate, const Cut& cut, Literal parity) {
    for (std::size_t negated = 0; negated < std::size_t{1} << cut.size; ++negated) {
      Adder adder{.sum = parity};
      std::array<TruthTable, 3> values{};
      for (std::size_t leaf = 0; leaf < cut.size; ++leaf) {
        adder.inputs[leaf] = Literal(cut.leaves[leaf]).negated_if(has_bit(negated, leaf));
        adder.sum = adder.sum.negated_if(has_bit(negated, leaf));
        values[leaf] = negated_if(kVariables[leaf], has_bit(negated, leaf));
      }
      const TruthTable majority = (values[0] & values[1]) | (values[2] & (values[0] | values[1]));
      adder.carry = Literal(gate).negated_if(cut.function != majority);
      if (negated_if(cut.function, adder.carry.is_negated()) == majority) return adder;
    }
    return std::nullopt;
  }

  void take(const Adder& adder, const Cut& cut) {
    adders_.push_back(adder);
    std::vector<NodeId> inside{adder.sum.node(), adder.carry.node()};
    for (std::size_t at = 0; at < std::min(inside.size(), kMaxGatesInAdder); ++at) {
      const NodeId node = inside[at];
      if (node < graph_.first_gate() || std::ranges::count(cut.leaves, node) > 0) continue;
      is_taken_[node] = true;
      inside.push_back(graph_[node].left.node());
      inside.push_back(graph_[node].right.node());
    }
  }

  const Graph& graph_;
  Cuts cuts_;
  std::vector<bool> is_taken_;
  std::vector<Adder> adders_;
};

}  // namespace

std::vector<Adder> find_adders(const Graph& graph) { return AdderFinder(graph).find(); }

}  // namespace hetool::rewrite
