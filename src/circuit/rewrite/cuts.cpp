#include "circuit/rewrite/cuts.h"

#include <algorithm>
#include <tuple>

namespace hetool::rewrite {
namespace {

constexpr std::size_t kCutsPerGate = 12;
constexpr int kMaxCountedProducts = 100;

struct Union {
  Cut cut;
  const Cut* left = nullptr;
  const Cut* right = nullptr;
};

/// False if there are too many.
bool unite_leaves(const Cut& left, const Cut& right, Cut& result) {
  for (std::size_t i = 0, j = 0; i < left.size || j < right.size;) {
    if (result.size == kMaxLeaves) return false;
    const bool from_left = j == right.size || (i < left.size && left.leaves[i] <= right.leaves[j]);
    const NodeId leaf = from_left ? left.leaves[i++] : right.leaves[j];
    if (j < right.size && right.leaves[j] == leaf) ++j;
    result.leaves[result.size++] = leaf;
  }
  return true;
}

bool contains(const Cut& outer, const Cut& inner) {
  return std::includes(outer.leaves.begin(), outer.leaves.begin() + outer.size, inner.leaves.begin(),
                       inner.leaves.begin() + inner.size);
}

/// The function of `cut` in the variables of `other`, which has every leaf that it depends on.
TruthTable function_on(const Cut& cut, const Cut& other) {
  std::array<TruthTable, kMaxLeaves> arguments{};
  for (std::size_t from = 0; from < cut.size; ++from)
    for (std::size_t to = 0; to < other.size; ++to)
      if (cut.leaves[from] == other.leaves[to]) arguments[from] = kVariables[to];
  return compose(cut.function, arguments);
}

Cut without_idle_leaves(const Cut& cut) {
  Cut result{.products = cut.products};
  for (std::size_t leaf = 0; leaf < cut.size; ++leaf)
    if (derivative(cut.function, leaf) != 0) result.leaves[result.size++] = cut.leaves[leaf];
  result.function = result.size == cut.size ? cut.function : function_on(cut, result);
  return result;
}

}  // namespace

Cuts::Cuts(const Graph& graph) : starts_{0} {
  for (NodeId node = 0; node < graph.size(); ++node) {
    const std::vector<Cut> found = node < graph.first_gate() ? std::vector<Cut>() : enumerate(graph[node]);
    cuts_.push_back({.leaves = {node}, .size = 1, .function = kVariables[0]});
    cuts_.insert(cuts_.end(), found.begin(), found.end());
    starts_.push_back(cuts_.size());
  }
}

std::vector<Cut> Cuts::enumerate(const Node& gate) const {
  std::vector<Union> unions;
  for (const Cut& left : all_of(gate.left.node()))
    for (const Cut& right : all_of(gate.right.node())) {
      Cut cut;
      if (!unite_leaves(left, right, cut)) continue;
      cut.products = static_cast<std::uint8_t>(
          std::min(left.products + right.products + (gate.is_product() ? 1 : 0), kMaxCountedProducts));
      unions.push_back({cut, &left, &right});
    }
  // Among cuts of one size, those that cover more ANDs have more to gain.
  std::ranges::stable_sort(unions, {},
                           [](const Union& one) { return std::pair(one.cut.size, -one.cut.products); });

  std::vector<Cut> kept;
  for (auto& [cut, left, right] : unions) {
    if (std::ranges::any_of(kept, [&outer = cut](const Cut& inner) { return contains(outer, inner); }))
      continue;
    const TruthTable first = negated_if(function_on(*left, cut), gate.left.is_negated());
    const TruthTable second = negated_if(function_on(*right, cut), gate.right.is_negated());
    cut.function = gate.is_product() ? first & second : first ^ second;
    kept.push_back(without_idle_leaves(cut));
    if (kept.size() == kCutsPerGate) break;
  }
  return kept;
}

}  // namespace hetool::rewrite
