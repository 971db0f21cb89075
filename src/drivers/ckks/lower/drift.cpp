#include "drivers/ckks/lower/drift.h"

namespace hetool::ckks {
namespace {

using language::RealFunction;

/// The most that the function changes between a point of the range and one that is `drift` away.
Real largest_change(RealFunction function, const Interval& range, const Real& drift) {
  const Interval wide = widened(range, drift);
  // The argument of a root is raised by its drift, to keep it above 0.
  if (function == RealFunction::sqrt)
    return 2 * drift / ((range.lowest + 2 * drift).apply(mpfr_sqrt) + range.lowest.apply(mpfr_sqrt));
  const Interval values = language::image(function, wide);
  switch (function) {
    case RealFunction::inv:
      return drift * values.squared().highest;
    case RealFunction::exp:
      return drift * values.highest;
    case RealFunction::log:
      return drift / wide.lowest;
    case RealFunction::sigmoid:
      return drift / 4;
    default:
      return drift;
  }
}

}  // namespace

Real drift_of(const language::Graph& graph, const language::Node& node, const std::vector<Real>& drifts) {
  using Kind = language::Node::Kind;
  Real drift;
  Real size = 1;
  for (const language::Term& term : node.terms) {
    const Real& own = drifts[term.node];
    if (node.kind == Kind::product) {
      const Real magnitude = graph[term.node].interval.magnitude();
      drift = drift * (magnitude + own) + size * own;
      size *= magnitude;
    } else if (own > 0) {
      drift += node.kind == Kind::function ? largest_change(node.function, graph[term.node].interval, own)
                                           : own * abs(Real(term.factor, MPFR_RNDA));
    }
  }
  return drift;
}

}  // namespace hetool::ckks
