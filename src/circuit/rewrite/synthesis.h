#pragma once

#include <unordered_map>

#include "circuit/rewrite/cuts.h"

namespace hetool::rewrite {

/// What a function's variables stand for.
using Leaves = std::array<Literal, kMaxLeaves>;

[[nodiscard]] Leaves leaves_of(const Cut& cut, const Translation& translation);

/// The depth that the function has as an XOR of balanced products of its leaves.
[[nodiscard]] Depth least_depth(const Graph& graph, TruthTable function, const Leaves& leaves);

/// Adds gates for small functions to a graph.
class Synthesiser {
 public:
  explicit Synthesiser(Graph& graph) : graph_(graph) {}

  /// How many ANDs `cheap` takes. That is the least possible for degree 2: one for a majority or a
  /// multiplexer.
  [[nodiscard]] std::size_t products(TruthTable function) { return plan(function).products; }
  Literal cheap(TruthTable function, const Leaves& leaves);

  /// An XOR of balanced products of leaves, with those in the mask `negated` negated.
  Literal flat(TruthTable function, const Leaves& leaves, std::size_t negated);
  /// Some ways to compute the function that put depth first.
  [[nodiscard]] std::vector<Literal> shallow(TruthTable function, const Leaves& leaves);

 private:
  /// The function is left * right + rest, or affine if it takes no products.
  struct Plan {
    std::size_t products = 0;
    TruthTable left = 0;
    TruthTable right = 0;
    TruthTable rest = 0;
  };

  Plan plan(TruthTable function);
  Plan search(TruthTable function);
  Literal build(const Plan& plan, const Leaves& leaves);

  Graph& graph_;
  std::unordered_map<TruthTable, Plan> plans_;
};

}  // namespace hetool::rewrite
