#include "circuit/rewrite/synthesis.h"

#include <algorithm>
#include <bit>

namespace hetool::rewrite {
namespace {

int degree(TruthTable function) {
  const TruthTable terms = monomials(function);
  int highest = 0;
  for (std::size_t term = 0; term < kTableRows; ++term)
    if (has_bit(terms, term)) highest = std::max(highest, std::popcount(term));
  return highest;
}

/// The variables to negate for the fewest ANDs in a flat form.
std::size_t best_polarity(TruthTable function) {
  std::pair<int, std::size_t> best{kTableRows * kMaxLeaves, 0};
  for (std::size_t negated = 0; negated < kTableRows; ++negated) {
    const TruthTable terms = monomials(function, negated);
    int products = 0;
    for (std::size_t term = 1; term < kTableRows; ++term)
      if (has_bit(terms, term)) products += std::popcount(term) - 1;
    best = std::min(best, {products, negated});
  }
  return best.second;
}

}  // namespace

Leaves leaves_of(const Cut& cut, const Translation& translation) {
  Leaves leaves;
  for (std::size_t leaf = 0; leaf < cut.size; ++leaf) leaves[leaf] = translation(cut.leaves[leaf]);
  return leaves;
}

Depth least_depth(const Graph& graph, TruthTable function, const Leaves& leaves) {
  const TruthTable terms = monomials(function);
  Depth deepest = 0;
  for (std::size_t term = 1; term < kTableRows; ++term) {
    if (!has_bit(terms, term)) continue;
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

Synthesiser::Plan Synthesiser::plan(TruthTable function) {
  if (const auto known = plans_.find(function); known != plans_.end()) return known->second;
  const Plan found = search(function);
  plans_.emplace(function, found);
  return found;
}

/// Each split leaves parts that are affine or have fewer variables, so the recursion is shallow.
Synthesiser::Plan Synthesiser::search(TruthTable function) {
  const int function_degree = degree(function);
  if (function_degree <= 1) return {};
  Plan best{.products = kTableRows};
  const auto consider = [&](TruthTable left, TruthTable right, std::size_t for_factors) {
    const auto rest = static_cast<TruthTable>(function ^ (left & right));
    const std::size_t total = 1 + for_factors + products(rest);
    if (total < best.products) best = {total, left, right, rest};
  };
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable) {
    const TruthTable slope = derivative(function, variable);
    if (slope == 0) continue;
    if (function_degree == 2) {
      // Dickson's form: with a term x y, the product of the two derivatives takes away both x and y.
      for (std::size_t partner = 0; partner < variable; ++partner)
        if (derivative(slope, partner) != 0) consider(slope, derivative(function, partner), 0);
    } else if (slope == kAlways) {
      const Plan inner = plan(cofactor(function, variable, false));
      return {inner.products, inner.left, inner.right,
              static_cast<TruthTable>(inner.rest ^ kVariables[variable])};
    } else {
      // Davio's expansions, with the variable offset by any affine function of the others.
      for (std::size_t others = 0; others < kTableRows; ++others) {
        if (!has_bit(others, variable)) continue;
        TruthTable factor = 0;
        for (std::size_t other = 0; other < kMaxLeaves; ++other)
          if (has_bit(others, other) && derivative(function, other) != 0) factor ^= kVariables[other];
        for (const bool negated : {false, true})
          consider(negated_if(factor, negated), slope, products(slope));
      }
    }
  }
  return best;
}

Literal Synthesiser::build(const Plan& plan, const Leaves& leaves) {
  const Literal left = cheap(plan.left, leaves);
  const Literal right = cheap(plan.right, leaves);
  const Literal rest = cheap(plan.rest, leaves);
  return graph_.add_sum(graph_.add_product(left, right), rest);
}

Literal Synthesiser::cheap(TruthTable function, const Leaves& leaves) {
  const Plan found = plan(function);
  if (found.products > 0) return build(found, leaves);
  Literal sum = kZero.negated_if(has_bit(function, 0));
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable)
    if (derivative(function, variable) != 0) sum = graph_.add_sum(sum, leaves[variable]);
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
    sum = graph_.add_sum(sum, graph_.add_product(std::move(factors)));
  }
  return sum;
}

std::vector<Literal> Synthesiser::shallow(TruthTable function, const Leaves& leaves) {
  std::vector<Literal> options{cheap(function, leaves)};
  if (degree(function) <= 2) return options;
  std::size_t latest = 0;
  for (std::size_t leaf = 1; leaf < kMaxLeaves; ++leaf)
    if (graph_.depth(leaves[leaf]) > graph_.depth(leaves[latest])) latest = leaf;
  for (const bool value : {false, true})
    options.push_back(build({.left = negated_if(kVariables[latest], value),
                             .right = derivative(function, latest),
                             .rest = cofactor(function, latest, value)},
                            leaves));
  options.push_back(flat(function, leaves, best_polarity(function)));
  // Dearer alone, but other functions of the same leaves share its products.
  options.push_back(flat(function, leaves, 0));
  return options;
}

}  // namespace hetool::rewrite
