#include "circuit/rewrite/synthesis.h"

#include <algorithm>
#include <bit>

namespace hetool::rewrite {
namespace {

/// With more, a flat form is too dear to be of use.
constexpr int kMaxFlatProducts = 24;

/// The variables to negate for the fewest ANDs in a flat form.
std::size_t best_polarity(TruthTable function) {
  std::pair<int, std::size_t> best{products_in(monomials(function)), 0};
  for (std::size_t negated = 1; negated < kTableRows; ++negated)
    best = std::min(best, {products_in(monomials(function, negated)), negated});
  return best.second;
}

}  // namespace

Leaves Synthesiser::leaves_of(const Cut& cut) const {
  Leaves leaves;
  for (std::size_t leaf = 0; leaf < cut.size; ++leaf) leaves[leaf] = (*this)(cut.leaves[leaf]);
  return leaves;
}

Depth least_depth(const Graph& graph, TruthTable function, const Leaves& leaves) {
  Depth deepest = 0;
  for (TruthTable terms = monomials(function) & ~TruthTable{1}; terms != 0; terms &= terms - 1) {
    const std::size_t term = std::countr_zero(terms);
    Depth latest = 0;
    for (std::size_t leaf = 0; leaf < kMaxLeaves; ++leaf)
      if (has_bit(term, leaf)) latest = std::max(latest, graph.depth(leaves[leaf]));
    // By Kraft's inequality, a tree of depth d has room for factors whose 2^depth add up to 2^d.
    constexpr Depth kScale = kMaxLeaves;
    std::size_t room = 0;
    for (std::size_t leaf = 0; leaf < kMaxLeaves; ++leaf)
      if (has_bit(term, leaf))
        room += std::size_t{1} << (kScale - std::min(kScale, latest - graph.depth(leaves[leaf])));
    deepest = std::max(deepest, latest + static_cast<Depth>(std::bit_width(room - 1)) - kScale);
  }
  return deepest;
}

Literal Synthesiser::build(const Formula& formula, const Leaves& leaves) {
  const Literal left = cheap(formula.left, leaves);
  const Literal right = cheap(formula.right, leaves);
  const Literal rest = cheap(formula.rest, leaves);
  return target().add_sum(target().add_product(left, right), rest);
}

Literal Synthesiser::cheap(TruthTable function, const Leaves& leaves) {
  const Formula found = formula_of(function, formulas_);
  if (found.products > 0) return build(found, leaves);
  Literal sum = kZero.negated_if(has_bit(function, 0));
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable)
    if (derivative(function, variable) != 0) sum = target().add_sum(sum, leaves[variable]);
  return sum;
}

Literal Synthesiser::flat(TruthTable function, const Leaves& leaves, std::size_t negated) {
  const TruthTable terms = monomials(function, negated);
  Literal sum = kZero;
  for (std::size_t term = 0; term < kTableRows; ++term) {
    if (!has_bit(terms, term)) continue;
    std::vector<Literal> factors;
    for (std::size_t leaf = 0; leaf < kMaxLeaves; ++leaf)
      if (has_bit(term, leaf)) factors.push_back(leaves[leaf].negated_if(has_bit(negated, leaf)));
    sum = target().add_sum(sum, target().add_product(std::move(factors)));
  }
  return sum;
}

std::vector<Literal> Synthesiser::shallow(const Cut& cut) {
  const TruthTable function = cut.function;
  const Leaves leaves = leaves_of(cut);
  std::vector<Literal> options{cheap(function, leaves)};
  if (degree(function) <= 2) return options;
  std::size_t latest = 0;
  for (std::size_t leaf = 1; leaf < kMaxLeaves; ++leaf)
    if (target().depth(leaves[leaf]) > target().depth(leaves[latest])) latest = leaf;
  for (const bool value : {false, true})
    options.push_back(build({.left = negated_if(kVariables[latest], value),
                             .right = derivative(function, latest),
                             .rest = cofactor(function, latest, value)},
                            leaves));
  // The form without negations is dearer alone, but other functions of the same leaves share its products.
  for (const std::size_t negated : {best_polarity(function), std::size_t{0}})
    if (products_in(monomials(function, negated)) <= kMaxFlatProducts)
      options.push_back(flat(function, leaves, negated));
  return options;
}

}  // namespace hetool::rewrite
