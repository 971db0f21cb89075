#include "circuit/rewrite/formulas.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

namespace hetool::rewrite {
namespace {

/// With more variables than this, only the most promising splits are followed.
constexpr int kMaxVariablesInFullSearch = 4;
constexpr std::size_t kPromisingSplits = 2;

/// The variables that matter, as a mask.
std::size_t support(TruthTable function) {
  std::size_t mask = 0;
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable)
    if (derivative(function, variable) != 0) mask |= std::size_t{1} << variable;
  return mask;
}

Formula split(TruthTable function, TruthTable left, TruthTable right) {
  return {0, left, right, function ^ (left & right)};
}

/// Dickson's form: with a term x y, the product of the two derivatives takes away both x and y.
Formula split_quadratic(TruthTable function) {
  TruthTable terms = monomials(function);
  while (std::popcount(static_cast<unsigned>(std::countr_zero(terms))) != 2) terms &= terms - 1;
  const auto pair = static_cast<unsigned>(std::countr_zero(terms));
  return split(function, derivative(function, std::bit_width(pair) - 1),
               derivative(function, std::countr_zero(pair)));
}

/// Davio's expansions in each variable, alone or offset by another. All three
/// parts of each have fewer variables than the function, or are affine.
std::vector<Formula> splits(TruthTable function) {
  std::vector<Formula> found;
  const std::size_t variables = support(function);
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable) {
    if (!has_bit(variables, variable)) continue;
    const TruthTable slope = derivative(function, variable);
    std::vector<TruthTable> factors{kVariables[variable]};
    for (std::size_t other = 0; other < kMaxLeaves; ++other)
      if (other != variable && has_bit(variables, other))
        factors.push_back(kVariables[variable] ^ kVariables[other]);
    for (const TruthTable factor : factors)
      for (const bool negated : {false, true})
        found.push_back(split(function, negated_if(factor, negated), slope));
  }
  if (std::popcount(variables) <= kMaxVariablesInFullSearch) return found;

  // The parts with the fewest variables and terms.
  const auto size = [](TruthTable part) {
    const TruthTable terms = monomials(part);
    return products_in(terms) == 0 ? 0 : (1 << std::popcount(support(part))) + products_in(terms) / 4;
  };
  for (Formula& one : found) one.products = size(one.right) + size(one.rest);
  std::ranges::stable_sort(found, {}, &Formula::products);
  found.resize(kPromisingSplits);
  return found;
}

}  // namespace

int degree(TruthTable function) {
  int highest = 0;
  for (TruthTable terms = monomials(function); terms != 0; terms &= terms - 1)
    highest = std::max(highest, std::popcount(static_cast<unsigned>(std::countr_zero(terms))));
  return highest;
}

int products_in(TruthTable terms) {
  int factors = 0;
  for (const TruthTable with_variable : kVariables) factors += std::popcount(terms & with_variable);
  return factors - std::popcount(terms >> 1);
}

/// Each level of the recursion has fewer variables.
Formula formula_of(TruthTable function, Formulas& known) {
  if (const auto entry = known.find(function); entry != known.end()) return entry->second;
  const int function_degree = degree(function);
  if (function_degree <= 1) return known[function] = {};
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable)
    if (derivative(function, variable) == kAlways) {
      Formula without = formula_of(function ^ kVariables[variable], known);
      without.rest ^= kVariables[variable];
      return known[function] = without;
    }

  Formula best{.products = std::numeric_limits<std::size_t>::max()};
  for (Formula one : function_degree == 2 ? std::vector{split_quadratic(function)} : splits(function)) {
    one.products = 1 + formula_of(one.right, known).products + formula_of(one.rest, known).products;
    if (one.products < best.products) best = one;
  }
  return known[function] = best;
}

}  // namespace hetool::rewrite
