#include "language/graph/quotients.h"

#include "language/graph/cases.h"

namespace hetool::language {
namespace {

/// A table has a comparison for each result, and is shallower than a multiplier.
constexpr std::size_t kMostTabulatedResults = 1024;

mpz_class floor_quotient(const mpz_class& dividend, const mpz_class& divisor) {
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
  return quotient;
}

/// A product with the divisor's inverse, and a shift (Granlund and Montgomery 1994).
NodeId floor_quotient(Graph& graph, NodeId dividend, const mpz_class& divisor) {
  const Range range = graph[dividend].range;
  const Range quotients{floor_quotient(range.lowest, divisor), floor_quotient(range.highest, divisor)};
  const mpz_class start = quotients.lowest * divisor;
  const std::size_t shift = bit_length(range.highest - start) + bit_length(divisor - 1);
  const mpz_class inverse = -floor_quotient(-(mpz_class(1) << shift), divisor);
  const NodeId product = graph.linear({{graph.linear({{dividend}}, -start), inverse}});
  const NodeId steps =
      graph.slice(product, shift, std::max<std::size_t>(1, bit_length(quotients.size() - 1)), false);
  return graph.narrowed(graph.linear({{steps}}, quotients.lowest), quotients);
}

/// Any rounding is down, once the dividend has gained this, and so much more if it is negative.
std::pair<mpz_class, mpz_class> gains_of(Rounding rounding, const mpz_class& divisor) {
  if (rounding == Rounding::down) return {};
  if (rounding == Rounding::towards_zero) return {0, divisor - 1};
  return {divisor / 2, divisor % 2 - 1};
}

/// One bit of the quotient at a time. The dividend is not negative, and the divisor is positive.
Division long_division(Graph& graph, NodeId dividend, NodeId divisor) {
  const mpz_class largest = graph[dividend].range.highest;
  const Range divisors = graph[divisor].range;
  std::vector<Term> bits;
  NodeId rest = graph.constant(0);
  for (std::size_t bit = bit_length(largest); bit-- > 0;) {
    rest = graph.linear({{rest, 2}, {graph.slice(dividend, bit, 1, false)}});
    const NodeId is_short = graph.less(rest, divisor);
    bits.push_back({graph.opposite(is_short), mpz_class(mpz_class(1) << bit)});
    rest = graph.narrowed(graph.select(is_short, rest, graph.linear({{rest}, {divisor, -1}})),
                          {0, divisors.highest - 1});
  }
  return {graph.narrowed(graph.linear(bits), {0, largest / divisors.lowest}), rest};
}

}  // namespace

Division floor_division(Graph& graph, NodeId dividend, NodeId divisor) {
  const NodeId zero = graph.constant(0);
  const auto negated_if = [&graph](NodeId condition, NodeId value) {
    return graph.select(condition, graph.linear({{value, -1}}), value);
  };
  // With both signs turned, the quotient stays and the remainder turns.
  const NodeId turns = graph.less(divisor, zero);
  const mpz_class largest = std::max<mpz_class>(graph[divisor].range.magnitude(), 1);
  const NodeId size = graph.narrowed(
      graph.linear({{negated_if(turns, divisor)}, {graph.equal(divisor, zero)}}), {1, largest});
  const NodeId top = negated_if(turns, dividend);
  Division result;
  if (graph[size].is_constant() && mpz_popcount(largest.get_mpz_t()) == 1) {
    const ColumnType holder = graph[top].range.type();
    const std::size_t shift = bit_length(largest) - 1;
    result = {graph.slice(top, std::min(shift, holder.bits), holder.bits, holder.is_signed()),
              shift == 0 ? zero : graph.slice(top, 0, shift, false)};
  } else if (graph[size].is_constant()) {
    result.quotient = rounded_multiple(graph, top, mpq_class(1, largest), Rounding::down);
    result.remainder = graph.linear({{top}, {result.quotient, -largest}});
  } else {
    // A negative x is -1 - y, whose quotient is -1 less that of y.
    const NodeId is_low = graph.less(top, zero);
    const auto mirrored = [&](NodeId value, NodeId end) {
      return graph.select(is_low, graph.linear({{end}, {value, -1}}, -1), value);
    };
    const Range tops = graph[top].range;
    const Division parts = long_division(
        graph, graph.narrowed(mirrored(top, zero), {0, std::max<mpz_class>(tops.highest, -1 - tops.lowest)}),
        size);
    result = {mirrored(parts.quotient, zero), mirrored(parts.remainder, size)};
  }
  return {result.quotient, negated_if(turns, graph.narrowed(result.remainder, {0, largest - 1}))};
}

NodeId rounded_multiple(Graph& graph, NodeId integer, const mpq_class& factor, Rounding rounding) {
  const mpz_class& divisor = factor.get_den();
  if (divisor == 1) return graph.linear({{integer, factor}});
  const std::pair<mpz_class, mpz_class> gains = gains_of(rounding, divisor);
  if (graph[integer].range.size() * abs(factor) <= kMostTabulatedResults || cases_of(graph, integer)) {
    const auto result = [&](const mpz_class& value) {
      const mpz_class dividend = value * factor.get_num();
      return floor_quotient(dividend + gains.first + (dividend < 0 ? gains.second : 0), divisor);
    };
    return tabulate(graph, integer, result, true);
  }
  const NodeId signed_alike = graph.linear({{integer, sgn(factor)}});
  const NodeId is_negative = graph.less(signed_alike, graph.constant(0));
  return floor_quotient(
      graph, graph.linear({{integer, factor.get_num()}, {is_negative, gains.second}}, gains.first), divisor);
}

NodeId remainder_by(Graph& graph, NodeId integer, const mpz_class& divisor) {
  const Range range = graph[integer].range;
  if (range.size() <= kMostTabulatedResults || cases_of(graph, integer))
    return tabulate(
        graph, integer, [&divisor](const mpz_class& value) -> mpz_class { return value % divisor; }, false);
  const mpz_class size = abs(divisor);
  const NodeId quotient = rounded_multiple(graph, integer, mpq_class(1, size), Rounding::towards_zero);
  return graph.narrowed(graph.linear({{integer}, {quotient, -size}}),
                        range.joined({}).within({1 - size, size - 1}));
}

}  // namespace hetool::language
