#pragma once

#include "circuit/rewrite/cuts.h"
#include "circuit/rewrite/formulas.h"

namespace hetool::rewrite {

/// What a function's variables stand for.
using Leaves = std::array<Literal, kMaxLeaves>;

/// The depth that the function has as an XOR of balanced products of its leaves.
[[nodiscard]] Depth least_depth(const Graph& graph, TruthTable function, const Leaves& leaves);

/// A translation that can also write gates anew, as small functions of their cuts.
class Synthesiser : public Translation {
 public:
  Synthesiser(const Graph& source, Formulas& formulas) : Translation(source), formulas_(formulas) {}

  [[nodiscard]] Leaves leaves_of(const Cut& cut) const;
  /// How many ANDs `cheap` takes.
  [[nodiscard]] std::size_t products(TruthTable function) { return formula_of(function, formulas_).products; }
  Literal cheap(TruthTable function, const Leaves& leaves);
  /// Some ways to compute a cut's function that put depth first.
  [[nodiscard]] std::vector<Literal> shallow(const Cut& cut);

 private:
  Literal build(const Formula& formula, const Leaves& leaves);
  /// An XOR of balanced products of leaves, with those in the mask `negated` negated.
  Literal flat(TruthTable function, const Leaves& leaves, std::size_t negated);

  Formulas& formulas_;
};

}  // namespace hetool::rewrite
