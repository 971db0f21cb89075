#include "circuit/rewrite/proposals.h"

#include <algorithm>
#include <tuple>

#include "circuit/rewrite/chains.h"
#include "circuit/rewrite/linear_forms.h"

namespace hetool::rewrite {
namespace {

constexpr std::size_t kShallowCutsPerGate = 3;
constexpr Depth kMaxLevelsInCut = 4;
constexpr std::size_t kMaxFactors = 64;

std::size_t leaves_for(const Graph& graph) { return graph.gates() <= kMaxGatesForWideCuts ? kMaxLeaves : 4; }

void append(std::vector<Literal>& options, const std::vector<Literal>& more) {
  options.insert(options.end(), more.begin(), more.end());
}

class DepthProposer {
 public:
  DepthProposer(const Graph& graph, Formulas& formulas)
      : graph_(graph),
        cuts_(graph, leaves_for(graph)),
        forms_(graph),
        readers_(graph.count_readers()),
        translation_(graph),
        target_(translation_.target()),
        synthesiser_(target_, formulas),
        chains_(graph, translation_, synthesiser_) {}

  Graph propose() && {
    for (NodeId gate = graph_.first_gate(); gate < graph_.size(); ++gate) {
      std::vector<Literal> options{translation_.copy_gate(gate)};
      if (graph_[gate].is_product()) options.push_back(balanced_product(gate));
      append(options, chains_.jumps(gate, cuts_[gate]));
      append(options, flattened_cuts(gate, target_.depth(options[0])));
      translation_.define(gate, target_.add_choice(options));
    }
    return std::move(translation_).finish();
  }

 private:
  /// The product of the factors in the tree of ANDs that only this gate reads.
  Literal balanced_product(NodeId gate) {
    std::vector<Literal> factors{graph_[gate].left, graph_[gate].right};
    for (std::size_t at = 0; at < factors.size() && factors.size() < kMaxFactors;) {
      const Node& node = graph_[factors[at].node()];
      if (node.is_product() && !factors[at].is_negated() && readers_[factors[at].node()] == 1) {
        factors.erase(factors.begin() + static_cast<std::ptrdiff_t>(at));
        append(factors, {node.left, node.right});
      } else {
        ++at;
      }
    }
    for (Literal& factor : factors) factor = translation_(factor);
    return target_.add_product(std::move(factors));
  }

  /// Balancing by exclusive sums of products (Haener and Soeken 2022), on the cuts that gain most.
  std::vector<Literal> flattened_cuts(NodeId gate, Depth to_beat) {
    std::vector<Cut> cuts(cuts_[gate].begin(), cuts_[gate].end());
    if (graph_[gate].is_product())
      for (Depth levels = 2; levels <= kMaxLevelsInCut; ++levels)
        if (const std::optional<Cut> cut = forms_.cut_behind(gate, levels)) cuts.push_back(*cut);

    std::vector<std::tuple<Depth, std::size_t, std::size_t>> ranked;
    for (std::size_t at = 0; at < cuts.size(); ++at) {
      const Depth depth = least_depth(target_, cuts[at].function, leaves_of(cuts[at], translation_));
      if (depth < to_beat) ranked.emplace_back(depth, synthesiser_.products(cuts[at].function), at);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), kShallowCutsPerGate));

    std::vector<Literal> options;
    for (const auto& [depth, products, at] : ranked)
      append(options, synthesiser_.shallow(cuts[at].function, leaves_of(cuts[at], translation_)));
    return options;
  }

  const Graph& graph_;
  Cuts cuts_;
  LinearForms forms_;
  std::vector<std::uint32_t> readers_;
  Translation translation_;
  Graph& target_;
  Synthesiser synthesiser_;
  ChainShortener chains_;
};

}  // namespace

Graph with_cheaper_options(const Graph& graph, Formulas& formulas) {
  const Cuts cuts(graph, leaves_for(graph));
  Translation translation(graph);
  Synthesiser synthesiser(translation.target(), formulas);
  for (NodeId gate = graph.first_gate(); gate < graph.size(); ++gate) {
    std::vector<Literal> options{translation.copy_gate(gate)};
    for (const Cut& cut : cuts[gate]) {
      // As many ANDs as before may still be fewer in all, where other gates share them.
      if (cut.products == 0 || synthesiser.products(cut.function) > cut.products) continue;
      options.push_back(synthesiser.cheap(cut.function, leaves_of(cut, translation)));
      if (cut.size <= 1) {
        options = {options.back()};
        break;
      }
    }
    translation.define(gate, translation.target().add_choice(options));
  }
  return std::move(translation).finish();
}

Graph with_shallower_options(const Graph& graph, Formulas& formulas) {
  return DepthProposer(graph, formulas).propose();
}

}  // namespace hetool::rewrite
