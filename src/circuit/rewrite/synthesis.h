#pragma once

#include "circuit/rewrite/cuts.h"
#include "circuit/rewrite/formulas.h"

namespace hetool::rewrite {

/// What a function's variables stand for.
using Leaves = std::array<Literal, kMaxLeaves>;

[[nodiscard]] Leaves leaves_of(const Cut& cut, const Translation& translation);

/// The depth that the function has as an XOR of balanced products of its leaves.
[[nodiscard]] Depth least_depth(const Graph& graph, TruthTable function, const Leaves& leaves);

/// Adds gates for small functions to a graph.
class Synthesiser {
 public:
  Synthesiser(Graph& graph, Formulas& formulas) : graph_(graph), formulas_(formulas) {}

  /// How many ANDs `cheap` takes.
  [[nodiscard]] std::size_t products(TruthTable function) { return formulas_.of(function).products; }
  Literal cheap(TruthTable function, const Leaves& leaves);

  /// An XOR of balanced products of leaves, with those in the mask `negated` negated.
  Literal flat(TruthTable function, const Leaves& leaves, std::size_t negated);
  /// Some ways to compute the function that put depth first.
  [[nodiscard]] std::vector<Literal> shallow(TruthTable function, const Leaves& leaves);

 private:
  Literal build(const Formula& formula, const Leaves& leaves);

  Graph& graph_;
  Formulas& formulas_;
};

}  // namespace hetool::rewrite
