#include "circuit/rewrite/proposals.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "circuit/rewrite/chains.h"
#include "circuit/rewrite/linear_forms.h"

namespace hetool::rewrite {
namespace {

constexpr std::size_t kShallowCutsPerGate = 3;
constexpr Depth kMaxLevelsInCut = 4;
constexpr std::size_t kMaxFactors = 64;

Cuts affordable_cuts(const Graph& graph) {
  return find_cuts(graph, graph.gates() <= kMaxGatesForWideCuts ? kMaxLeaves : 4);
}

void append(std::vector<Literal>& options, const std::vector<Literal>& more) {
  options.insert(options.end(), more.begin(), more.end());
}

/// The factors in the tree of ANDs that only this gate reads.
std::vector<Literal> factors_of(const Graph& graph, NodeId gate, const std::vector<std::uint32_t>& readers) {
  std::vector<Literal> factors{graph[gate].left, graph[gate].right};
  for (std::size_t at = 0; at < factors.size() && factors.size() < kMaxFactors;) {
    const Node& node = graph[factors[at].node()];
    if (node.is_product() && !factors[at].is_negated() && readers[factors[at].node()] == 1) {
      factors.erase(factors.begin() + static_cast<std::ptrdiff_t>(at));
      append(factors, {node.left, node.right});
    } else {
      ++at;
    }
  }
  return factors;
}

/// Balancing by exclusive sums of products (Haener and Soeken 2022), on the cuts that gain most.
void add_flattened(const std::vector<Cut>& cuts, Synthesiser& synthesiser, std::vector<Literal>& options) {
  const Graph& target = synthesiser.target();
  std::vector<std::tuple<Depth, std::size_t, std::size_t>> ranked;
  for (std::size_t at = 0; at < cuts.size(); ++at) {
    const Depth depth = least_depth(target, cuts[at].function, synthesiser.leaves_of(cuts[at]));
    if (depth < target.depth(options[0]))
      ranked.emplace_back(depth, synthesiser.products(cuts[at].function), at);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kShallowCutsPerGate));
  for (const auto& [depth, products, at] : ranked) append(options, synthesiser.shallow(cuts[at]));
}

}  // namespace

Graph with_cheaper_options(const Graph& graph, Formulas& formulas) {
  const Cuts cuts = affordable_cuts(graph);
  Synthesiser synthesiser(graph, formulas);
  for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate) {
    std::vector<Literal> options{synthesiser.copy_gate(gate)};
    for (const Cut& cut : cuts[gate]) {
      // As many ANDs as before may still be fewer in all, where other gates share them.
      if (cut.products == 0 || synthesiser.products(cut.function) > cut.products) continue;
      options.push_back(synthesiser.cheap(cut.function, synthesiser.leaves_of(cut)));
      if (cut.size <= 1) {
        options = {options.back()};
        break;
      }
    }
    synthesiser.define(gate, synthesiser.target().add_choice(options));
  }
  return std::move(synthesiser).finish();
}

Graph with_shallower_options(const Graph& graph, Formulas& formulas) {
  Cuts cuts = affordable_cuts(graph);
  const LinearForms forms(graph);
  const std::vector<std::uint32_t> readers = graph.count_readers();
  Synthesiser synthesiser(graph, formulas);
  ChainShortener chains(graph, synthesiser);
  for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate) {
    std::vector<Literal> options{synthesiser.copy_gate(gate)};
    if (graph[gate].is_product()) {
      std::vector<Literal> factors = factors_of(graph, gate, readers);
      for (Literal& factor : factors) factor = synthesiser(factor);
      options.push_back(synthesiser.target().add_product(std::move(factors)));
    }
    append(options, chains.jumps(gate, cuts[gate]));
    for (Depth levels = 2; graph[gate].is_product() && levels <= kMaxLevelsInCut; ++levels)
      if (const std::optional<Cut> cut = forms.cut_behind(gate, levels)) cuts[gate].push_back(*cut);
    add_flattened(std::exchange(cuts[gate], {}), synthesiser, options);
    synthesiser.define(gate, synthesiser.target().add_choice(options));
  }
  return std::move(synthesiser).finish();
}

}  // namespace hetool::rewrite
