#include "circuit/rewrite/cuts.h"

#include <algorithm>

namespace hetool::rewrite {
namespace {

constexpr std::size_t kNarrowCuts = 9;
constexpr std::size_t kDeepCuts = 3;
constexpr int kMaxCountedProducts = 10000;

struct Union {
  Cut cut;
  const Cut* left = nullptr;
  const Cut* right = nullptr;
};

/// False if there are too many.
bool unite_leaves(const Cut& left, const Cut& right, std::size_t max_leaves, Cut& result) {
  for (std::size_t i = 0, j = 0; i < left.size || j < right.size;) {
    if (result.size == max_leaves) return false;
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

/// The function of `inner` in the variables of `outer`, which contains it.
TruthTable function_on(const Cut& inner, const Cut& outer) {
  TruthTable function = inner.function;
  for (std::size_t from = inner.size, to = outer.size; from > 0; --to)
    if (inner.leaves[from - 1] == outer.leaves[to - 1]) function = swap_variables(function, --from, to - 1);
  return function;
}

Cut without_idle_leaves(const Cut& cut) {
  Cut result{.products = cut.products, .function = cut.function};
  for (std::size_t leaf = 0; leaf < cut.size; ++leaf) {
    if (derivative(cut.function, leaf) == 0) continue;
    result.function = swap_variables(result.function, result.size, leaf);
    result.leaves[result.size++] = cut.leaves[leaf];
  }
  return result;
}

std::vector<Cut> cuts_of(const Node& gate, const Cuts& earlier, std::size_t max_leaves) {
  const auto itself_and_its_cuts = [&earlier](NodeId node) {
    std::vector<Cut> all{{.leaves = {node}, .size = 1, .function = kVariables[0]}};
    all.insert(all.end(), earlier[node].begin(), earlier[node].end());
    return all;
  };
  const std::vector<Cut> lefts = itself_and_its_cuts(gate.left.node());
  const std::vector<Cut> rights = itself_and_its_cuts(gate.right.node());
  std::vector<Union> unions;
  for (const Cut& left : lefts)
    for (const Cut& right : rights) {
      Cut cut;
      if (!unite_leaves(left, right, max_leaves, cut)) continue;
      cut.products = static_cast<std::uint16_t>(
          std::min(left.products + right.products + (gate.is_product() ? 1 : 0), kMaxCountedProducts));
      unions.push_back({cut, &left, &right});
    }

  std::vector<Cut> kept;
  const auto keep_up_to = [&](std::size_t count) {
    for (auto one = unions.begin(); one != unions.end() && kept.size() < count; ++one) {
      Cut cut = one->cut;
      if (std::ranges::any_of(kept, [&cut](const Cut& inner) { return contains(cut, inner); })) continue;
      const TruthTable left = negated_if(function_on(*one->left, cut), gate.left.is_negated());
      const TruthTable right = negated_if(function_on(*one->right, cut), gate.right.is_negated());
      cut.function = gate.is_product() ? left & right : left ^ right;
      kept.push_back(without_idle_leaves(cut));
    }
  };
  std::ranges::stable_sort(unions, {},
                           [](const Union& one) { return std::pair(one.cut.size, -one.cut.products); });
  keep_up_to(kNarrowCuts);
  if (kept.size() < kNarrowCuts) return kept;
  std::ranges::stable_sort(unions, std::greater(), [](const Union& one) { return one.cut.products; });
  keep_up_to(kNarrowCuts + kDeepCuts);
  return kept;
}

}  // namespace

Cuts find_cuts(const Graph& graph, std::size_t max_leaves) {
  Cuts cuts(graph.size());
  for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate) {
    cuts[gate] = cuts_of(graph[gate], cuts, max_leaves);
    cuts[gate].shrink_to_fit();
  }
  return cuts;
}

}  // namespace hetool::rewrite
