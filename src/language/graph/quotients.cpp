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

}  // namespace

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
