#include "language/builtins/descent.h"

#include <fmt/format.h>

#include <algorithm>

namespace hetool::language {
namespace {

using Weights = std::vector<NodeId>;

/// The least-squares cubic on [-8, 8] is 1/2 + kSlope u / 8 - kBend (u / 8)^3.
constexpr double kSlope = 1.20096;
constexpr double kBend = 0.81562;
/// A feature steps as one on [-1/2, 1/2] would, which keeps the steps stable where features go together.
constexpr double kFeatureShare = 0.25;
constexpr double kRate = 4;
/// With more features than this, the rate falls as the largest curvature could rise.
constexpr double kFeaturesAtFullRate = 9;
/// By default a weight's error moves the sigmoid's argument by at most 2^-10.
constexpr double kErrorUnit = 0x1p10;

struct Weighted {
  NodeId node = 0;
  Real weight = 1;
};

class Descent {
 public:
  Descent(Analysis& analysis, const Statistics& settings, const std::vector<NodeId>& columns)
      : analysis_(analysis), graph_(analysis.graph), label_(sum({{columns[0]}}, -0.5)) {
    features_.push_back(graph_.real_constant(1));
    for (std::size_t index = 1; index < columns.size(); ++index) {
      const Interval& range = ranges_.emplace_back(graph_[columns[index]].interval);
      features_.push_back(sum({{columns[index], 1 / range.radius()}}, -range.centre() / range.radius()));
    }
    const Real curvature = 1 + kFeatureShare * Real(ranges_.size());
    rate_ = settings.rate ? settings.rate->value()
                          : kRate * std::min<Real>(1, (1 + kFeatureShare * kFeaturesAtFullRate) / curvature);
    ahead_ = weights_ = Weights(features_.size(), graph_.real_constant(0));
  }

  /// All but the last step.
  void iterate(std::uint8_t number) {
    const Real next = (1 + (1 + 4 * momentum_ * momentum_).apply(mpfr_sqrt)) / 2;
    const Real pull = (1 - std::exchange(momentum_, next)) / next;
    std::vector<Weighted> terms;
    for (std::size_t j = 0; j < features_.size(); ++j) {
      const NodeId stepped = sum({{step({{j, 1}}), 1 - pull}, {weights_[j], pull}});
      // The gradient then has one user, and shares its rescaling with the sum.
      const NodeId whole = graph_.assumed(stepped, graph_[stepped].interval);
      analysis_.add_summary(fmt::format("guard {} {}", number, j), sum({{whole, 1 / kSigmoidReach}}),
                            std::nullopt, number);
      ahead_[j] = graph_.assumed(whole, {-kSigmoidReach, kSigmoidReach});
      weights_[j] = sum({{ahead_[j], 1 / (1 - pull)}, {weights_[j], -pull / (1 - pull)}});
      terms.push_back({graph_.real_product({ahead_[j], features_[j]})});
    }
    argument_ = graph_.assumed(sum(terms), {-kSigmoidReach, kSigmoidReach});
  }

  /// The last step, straight into the columns' own units.
  void finish() {
    std::vector<Weighted> intercept{{0, 1}};
    for (const Interval& range : ranges_)
      intercept.push_back({intercept.size(), -range.centre() / range.radius()});
    Real reach;
    for (const Weighted& term : intercept) reach = std::max(reach, abs(term.weight));
    analysis_.add_summary("intercept", step(intercept), kErrorUnit * reach.to_double());
    for (std::size_t j = 1; j < features_.size(); ++j) {
      const Real factor = 1 / ranges_[j - 1].radius();
      analysis_.add_summary(analysis_.inputs[j].spec.name, step({{j, factor}}),
                            kErrorUnit * factor.to_double());
    }
  }

 private:
  NodeId sum(const std::vector<Weighted>& weighted, const Real& constant = 0) {
    std::vector<Term> terms;
    terms.reserve(weighted.size());
    for (const auto& [node, weight] : weighted) terms.push_back({node, weight.to_fraction()});
    return graph_.real_linear(terms, constant.to_fraction());
  }
  /// A weighted sum of the weights after a step from `ahead_`. Its terms name positions, not nodes.
  NodeId step(const std::vector<Weighted>& mixture) {
    std::vector<Weighted> terms;
    std::vector<Weighted> features;
    for (const auto& [j, factor] : mixture) {
      const Real share = factor * rate_ * (j == 0 ? 1 : kFeatureShare);
      terms.push_back({ahead_[j], factor});
      terms.push_back({graph_.mean(graph_.real_product({label_, features_[j]})), share});
      features.push_back({features_[j], share});
    }
    if (argument_) {
      const NodeId square = graph_.real_power(*argument_, 2);
      const NodeId secant = sum({{square, -kBend / (kSigmoidReach * kSigmoidReach)}}, kSlope);
      terms.push_back(
          {graph_.mean(graph_.real_product({*argument_, sum(features), secant})), -1 / kSigmoidReach});
    }
    return sum(terms);
  }

  Analysis& analysis_;
  Graph& graph_;
  NodeId label_;
  /// The first is the constant 1, and has no range.
  std::vector<NodeId> features_;
  std::vector<Interval> ranges_;
  Real rate_;

  Real momentum_ = 1;
  Weights weights_;
  /// Where the next gradient is taken, and what those weights give each row. At first all are 0.
  Weights ahead_;
  std::optional<NodeId> argument_;
};

}  // namespace

void add_descent(Analysis& analysis, const Statistics& settings, const std::vector<NodeId>& columns) {
  Descent descent(analysis, settings, columns);
  for (std::size_t number = 1; number < settings.iterations; ++number)
    descent.iterate(static_cast<std::uint8_t>(number));
  descent.finish();
}

}  // namespace hetool::language
