#pragma once

#include <array>
#include <cstddef>

#include "base/word.h"

namespace hetool::rewrite {

constexpr std::size_t kMaxLeaves = 6;

/// Bit m is a function's value where variable i is bit i of m.
using TruthTable = Word;

constexpr std::size_t kTableRows = std::size_t{1} << kMaxLeaves;
constexpr TruthTable kAlways = ~TruthTable{0};
constexpr std::array<TruthTable, kMaxLeaves> kVariables{0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                        0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                        0xffff0000ffff0000, 0xffffffff00000000};

constexpr bool has_bit(Word bits, std::size_t position) { return (bits >> position & 1) != 0; }

constexpr TruthTable negated_if(TruthTable table, bool condition) { return condition ? ~table : table; }

/// The function with one variable fixed.
constexpr TruthTable cofactor(TruthTable table, std::size_t variable, bool value) {
  const TruthTable half = table & negated_if(kVariables[variable], !value);
  const unsigned distance = 1U << variable;
  return half | (value ? half >> distance : half << distance);
}

/// Where a change of the variable changes the function.
constexpr TruthTable derivative(TruthTable table, std::size_t variable) {
  return cofactor(table, variable, false) ^ cofactor(table, variable, true);
}

/// The algebraic normal form: bit m says whether the product of the variables in m is a term. The variables
/// in `negated` occur negated throughout.
constexpr TruthTable monomials(TruthTable table, std::size_t negated = 0) {
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable)
    table = (cofactor(table, variable, has_bit(negated, variable)) & ~kVariables[variable]) |
            (derivative(table, variable) & kVariables[variable]);
  return table;
}

/// The function with two variables exchanged, of which `low` is the lower.
constexpr TruthTable swap_variables(TruthTable table, std::size_t low, std::size_t high) {
  const unsigned distance = (1U << high) - (1U << low);
  const TruthTable differs = (table ^ table >> distance) & kVariables[low] & ~kVariables[high];
  return table ^ differs ^ differs << distance;
}

}  // namespace hetool::rewrite
