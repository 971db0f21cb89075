#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hetool::rewrite {

constexpr std::size_t kMaxLeaves = 4;

/// Bit m is a function's value where variable i is bit i of m.
using TruthTable = std::uint16_t;

constexpr std::size_t kTableRows = std::size_t{1} << kMaxLeaves;
constexpr TruthTable kAlways = 0xffff;
constexpr std::array<TruthTable, kMaxLeaves> kVariables{0xaaaa, 0xcccc, 0xf0f0, 0xff00};

constexpr bool has_bit(std::size_t bits, std::size_t position) { return (bits >> position & 1) != 0; }

constexpr TruthTable negated_if(TruthTable table, bool condition) {
  return condition ? table ^ kAlways : table;
}

/// The function with one variable fixed.
constexpr TruthTable cofactor(TruthTable table, std::size_t variable, bool value) {
  const unsigned half = table & negated_if(kVariables[variable], !value);
  const unsigned distance = 1U << variable;
  return static_cast<TruthTable>(half | (value ? half >> distance : half << distance));
}

/// Where a change of the variable changes the function.
constexpr TruthTable derivative(TruthTable table, std::size_t variable) {
  return cofactor(table, variable, false) ^ cofactor(table, variable, true);
}

/// The algebraic normal form: bit m says whether the product of the variables in m is a term. The variables
/// in `negated` occur negated throughout.
constexpr TruthTable monomials(TruthTable table, std::size_t negated = 0) {
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable)
    table = static_cast<TruthTable>(
        (cofactor(table, variable, has_bit(negated, variable)) & ~kVariables[variable]) |
        (derivative(table, variable) & kVariables[variable]));
  return table;
}

/// The function with variable i replaced by the function `arguments[i]`.
constexpr TruthTable compose(TruthTable table, const std::array<TruthTable, kMaxLeaves>& arguments) {
  std::array<TruthTable, kTableRows> parts{};
  for (std::size_t row = 0; row < kTableRows; ++row) parts[row] = has_bit(table, row) ? kAlways : 0;
  for (std::size_t variable = 0; variable < kMaxLeaves; ++variable)
    for (std::size_t at = 0; at < kTableRows >> (variable + 1); ++at)
      parts[at] = parts[2 * at] ^ (arguments[variable] & (parts[2 * at] ^ parts[2 * at + 1]));
  return parts[0];
}

}  // namespace hetool::rewrite
