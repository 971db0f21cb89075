#include "language/finish/newton.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/log.h"

namespace hetool::language {
namespace {

/// The scores of the first guess have at most this deviation, and a step has at most this root mean square or
/// that of the scores. Further out the curvature says little.
constexpr double kFirstDeviation = 3;
constexpr double kLongestStep = 4;
/// While no score moves by more than d, the curvature changes by at most a factor e^d (Bach 2010). Up to this
/// d, a step then misses the maximum by at most kMissedShare d of its length.
constexpr double kShortMove = 0.25;
constexpr double kMissedShare = 0.7;
/// In the clear, rounds cost nothing.
constexpr double kClearAim = 1e-10;
/// A step gains nothing that matters if it is shorter than this, in standard errors.
constexpr double kIdleLength = 0.05;
constexpr double kIdleLengthInClear = 1e-4;
/// The share of the curvature by which a series may be off while it only steers.
constexpr double kSteeringError = 0.1;
/// A step that would pass the last rung is halved at most so often.
constexpr int kMostCuts = 3;
constexpr double kReachMargin = 1.001;

/// What goes from one round to the next.
struct Progress {
  Matrix gram;
  double gram_error = 0;
  /// The mean product of each column with the label, as 0 and 1.
  Measured target;
  /// The step that is being tried, and the slope of the likelihood along it at its start.
  Vector start;
  Vector weights;
  double slope = 0;
  /// Of the last of Newton's steps: the most that it moved a score, and its length in standard errors.
  double move = kLargestReal;
  double length = kLargestReal;

  [[nodiscard]] Memo to_memo() const {
    Memo memo{gram_error, target.error, slope, move, length};
    for (const Vector* part : {&target.values, &start, &weights})
      memo.insert(memo.end(), part->begin(), part->end());
    for (const Vector& row : gram.rows) memo.insert(memo.end(), row.begin(), row.end());
    return memo;
  }

  [[nodiscard]] static Progress from_memo(const Memo& memo, std::size_t size, const std::string& origin) {
    constexpr std::size_t kScalars = 5;
    if (memo.size() != kScalars + size * (3 + size))
      throw Error(ExitCode::mismatch, origin + ": it does not go on from a state of this fit",
                  "begin again with an empty state");
    auto next = memo.begin() + kScalars;
    const auto take = [&] {
      const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(size));
      return Vector(first, next);
    };
    Progress progress{.gram_error = memo[0],
                      .target = {take(), memo[1]},
                      .start = take(),
                      .weights = take(),
                      .slope = memo[2],
                      .move = memo[3],
                      .length = memo[4]};
    while (progress.gram.size() < size) progress.gram.rows.push_back(take());
    return progress;
  }
};

class Newton {
 public:
  Newton(const Design& design, Progress progress, bool is_clear)
      : design_(design), progress_(std::move(progress)), is_clear_(is_clear) {}

  /// From the best fit of the intercept alone, towards Fisher's linear discriminant.
  Finished start() && {
    const Matrix& gram = design_.gram;
    const double share = progress_.target.values[0];
    const Vector gradient = plus(progress_.target.values, -share, gram.rows[0]);
    Vector step = design_.checked_inverse().times(gradient);
    const double explained = std::max(gram.form(step), std::numeric_limits<double>::min());
    const double residual = std::max(share * (1 - share) - explained, std::sqrt(explained) / kFirstDeviation);
    // The scores are to be 0, less the odds, halfway between the means of the two classes.
    step[0] -= explained * (1 - 2 * share) / (2 * share * (1 - share));
    progress_.weights.assign(gram.size(), 0);
    progress_.weights[0] = std::log(share / (1 - share));
    return advance(plus(Vector(step.size()), 1 / residual, step), gradient, 0);
  }

  Finished go_on(const Measured& cells) && {
    const std::size_t size = design_.gram.size();
    const Vector penalties = design_.penalties();
    Vector gradient = plus(progress_.target.values, -0.5, plus(design_.gram.rows[0], 1, cells.values));
    Estimate estimate{.curvature = Matrix::of_triangle(std::span(cells.values).subspan(size), size)};
    for (std::size_t j = 0; j < size; ++j) {
      gradient[j] -= penalties[j] * progress_.weights[j];
      estimate.curvature.rows[j] =
          plus(plus(Vector(size), 0.25, design_.gram.rows[j]), -0.25, estimate.curvature.rows[j]);
    }
    const Vector tried = plus(progress_.weights, -1, progress_.start);
    const double slope = dot(gradient, tried);
    const bool is_far = largest_score(tried, true) > 2 * kShortMove;
    if (is_far && slope < -progress_.slope / 2) return halve(tried);

    const double entry_error = (cells.error + design_.error) / 4 +
                               3 * design_.error * std::min(1.0, design_.fit.ridge / design_.rows());
    Inverse inverse = inverse_of(design_.penalised(estimate.curvature), entry_error);
    if (inverse.dependent) return is_far && slope < 0 ? halve(tried) : refine(kLargestReal, true);
    estimate.inverse = std::move(inverse.matrix);
    return step_from(std::move(estimate), gradient, entry_error,
                     progress_.target.error + (cells.error + design_.error) / 2);
  }

 private:
  [[nodiscard]] double series_error(std::size_t rung) const {
    return is_clear_ ? 0 : std::exp2(-kRungs.at(rung).bits);
  }

  /// A series that is off by e moves the curvature by at most e / 2 times the Gram matrix, and the gradient
  /// by e / 2 in the norm of its inverse. So both errors follow from how much flatter the likelihood is than
  /// that.
  Finished step_from(Estimate estimate, const Vector& gradient, double entry_error, double gradient_error) {
    const Fit& fit = design_.fit;
    const double root_rows = std::sqrt(design_.rows());
    const double flatness = estimate.inverse.trace_with(design_.gram);
    const double norm = estimate.inverse.corner_norm();
    const double series = series_error(fit.rung);
    const double blur = series * flatness / 2 + entry_error * norm * norm;
    const double allowed =
        std::min(kWeightTolerance / root_rows, distance_for_precision(design_, estimate.inverse));
    const double most_blur = fit.standard_errors ? kErrorTolerance / (fit.ridge > 0 ? 3 : 1) : kSteeringError;
    // The series gets less than half of each tolerance.
    const double final_bits =
        -std::log2(0.8 * std::min(allowed / std::sqrt(flatness), 2 * most_blur / flatness));
    if (!(blur < 0.5)) return refine(final_bits, series * flatness > blur);

    const Vector step = estimate.inverse.times(gradient);
    const double length = std::sqrt(std::max(0.0, dot(gradient, step)));
    const double move = largest_score(step, true);
    const double noise = (series * std::sqrt(flatness) / 2 + gradient_error * norm) / (1 - blur);
    const double missed = (kMissedShare * move + blur / (1 - blur)) * length;
    estimate.weights = plus(progress_.weights, 1, step);
    estimate.distance = missed + noise;
    estimate.inverse_error = std::expm1(move) + blur / (1 - blur);
    // Noise alone then makes the steps.
    const bool is_stalled = length <= 2 * gradient_error * norm;
    const bool is_close = move <= kShortMove && estimate.distance <= allowed &&
                          (!fit.standard_errors || estimate.inverse_error <= 1.9 * most_blur);
    if (is_close && (!is_clear_ || is_stalled || move <= kClearAim)) return report(design_, estimate);
    if (is_stalled) return refine(final_bits, move > kShortMove);

    // Where columns separate the labels, each step moves the scores as far as the last, and gains ever less.
    if (fit.ridge == 0 &&
        std::max(length * root_rows, progress_.length) < (is_clear_ ? kIdleLengthInClear : kIdleLength) &&
        move > std::max(2 * kShortMove, 0.7 * progress_.move))
      throw separated();
    progress_.move = move;
    progress_.length = length * root_rows;
    const double shortening = std::max(kLongestStep, std::sqrt(design_.gram.form(progress_.weights))) /
                              std::sqrt(design_.gram.form(step));
    return advance(plus(Vector(step.size()), std::min(1.0, shortening), step), gradient,
                   move <= 8 * kShortMove && move <= 0.7 * last_move_
                       ? final_bits
                       : -std::log2(2 * kSteeringError / flatness));
  }

  /// The most that any row's score can be, or with `in_rows` unset, any slot's. No row is more than the root
  /// of n - 1 deviations from the mean (Samuelson 1968).
  [[nodiscard]] double largest_score(const Vector& weights, bool in_rows) const {
    const double by_ranges = sum_of_sizes(weights);
    if (!in_rows) return by_ranges;
    const double mean = dot(design_.gram.rows[0], weights);
    const double variance =
        design_.gram.form(weights) - mean * mean + 4 * design_.error * by_ranges * by_ranges;
    return std::min(by_ranges, std::abs(mean) + design_.error * by_ranges +
                                   std::sqrt((design_.rows() - 1) * std::max(0.0, variance)));
  }

  /// The cheapest that has these bits, or else the finest. Nothing if none reaches the scores.
  [[nodiscard]] std::optional<std::size_t> rung_for(const Vector& weights, double bits) const {
    const double score = kReachMargin * largest_score(weights, is_clear_ || design_.fit.has_only_rows);
    std::optional<std::size_t> best;
    for (std::size_t rung = is_clear_ ? kClearRung : 0; rung < kClearRung + (is_clear_ ? 1 : 0); ++rung) {
      const Rung& own = kRungs.at(rung);
      const auto fits = [&own](double weight) { return std::abs(weight) < own.largest_weight(); };
      if (!(score <= own.reach) || !std::ranges::all_of(weights, fits)) continue;
      if (!best || (kRungs.at(*best).bits < bits && own.bits > kRungs.at(*best).bits)) best = rung;
    }
    return best;
  }

  Finished advance(Vector step, const Vector& gradient, double bits) {
    progress_.start = progress_.weights;
    for (int cuts = 0; cuts <= kMostCuts; ++cuts, step = plus(step, -0.5, step)) {
      progress_.weights = plus(progress_.start, 1, step);
      progress_.slope = dot(gradient, step);
      if (const std::optional<std::size_t> rung = rung_for(progress_.weights, bits)) return next_round(*rung);
    }
    throw Error(
        ExitCode::wrong_result,
        fmt::format(
            "{}: the scores keep growing, and may pass {}, which is as far as they can be followed: the "
            "columns separate the labels or nearly so, or their ranges are far wider than their values",
            design_.origin, kRungs.at(is_clear_ ? kClearRung : kClearRung - 1).reach),
        design_.fit.ridge > 0 ? "raise --set ridge, or declare narrower ranges"
                              : "add --set ridge=1, or declare narrower ranges");
  }

  Finished halve(const Vector& tried) {
    logging::info("the step went too far, and is halved");
    progress_.weights = plus(progress_.start, 0.5, tried);
    progress_.slope /= 2;
    return next_round(rung_for(progress_.weights, 0).value_or(design_.fit.rung));
  }

  /// The same weights on a finer rung. `is_flat` tells what to blame if there is none.
  Finished refine(double bits, bool is_flat) {
    const std::size_t rung = rung_for(progress_.weights, bits).value_or(design_.fit.rung);
    if (kRungs.at(rung).bits > kRungs.at(design_.fit.rung).bits) return next_round(rung);
    throw is_flat && design_.fit.ridge == 0 && progress_.move > kShortMove && progress_.move < kLargestReal
        ? separated()
        : design_.too_imprecise();
  }

  [[nodiscard]] Error separated() const {
    return {ExitCode::wrong_result,
            design_.origin +
                ": the columns separate the labels, in all rows or in some, so the weights grow without end "
                "and no fit is the best",
            "add --set ridge=1, or leave out the column that gives the label away"};
  }

  [[nodiscard]] Finished next_round(std::size_t rung) const {
    if (design_.finish.is_last_round())
      throw Error(ExitCode::wrong_result,
                  fmt::format("{}: the fit has not converged in {} rounds", design_.origin, kMaxFitRounds),
                  "the columns may nearly separate the labels: add or raise --set ridge");
    logging::debug("the next round takes scores up to {}, with {} bits", kRungs.at(rung).reach,
                   kRungs.at(rung).bits);
    constexpr int kWeightPlace = -24;
    std::vector<ColumnSpec> columns;
    SecretVector<Decimal> cells;
    for (const double weight : progress_.weights) {
      columns.push_back(Finish::weight_column(columns.size(), rung));
      cells.push_back(Decimal::of(weight, kWeightPlace));
    }
    return {row_of(columns, cells), true, progress_.to_memo()};
  }

  const Design& design_;
  Progress progress_;
  bool is_clear_;
  double last_move_ = progress_.move;
};

/// The two values of a label are the roots of one quadratic, which its moments give.
Measured binary_target(const Design& design, Vector label) {
  const std::size_t size = design.gram.size();
  const double mean = label[0];
  const double square = label[size];
  const double variance = square - mean * mean;
  const auto refusal = [&design](const char* found) {
    return Error(
        ExitCode::wrong_result,
        fmt::format("{}: logreg needs a label with two values, and this one has {}", design.origin, found),
        "name another with --set label; linreg fits a label that is a quantity");
  };
  if (!(variance > 32 * design.error)) throw refusal("only one, or two that are too close for its range");
  const double covariance = label[size + 1] - mean * square;
  const double sum = covariance / variance;
  const double gain = 2 + 2 * std::abs(sum);
  if (std::abs(sum) > 3 || label[size + 2] - square * square - sum * covariance > design.error * gain * gain)
    throw refusal("more");
  const double gap = std::sqrt(4 * variance + std::pow(sum - 2 * mean, 2));
  label.resize(size);
  // An error in either value moves the target along the label, and along the means of the columns.
  return {plus(Vector(size), 1 / gap, plus(label, (gap - sum) / 2, design.gram.rows[0])),
          design.error * (2 + 4 * gain * gap / variance) / gap};
}

}  // namespace

Finished start_newton(const Design& design, Vector label, bool is_clear) {
  return Newton(design, {design.gram, design.error, binary_target(design, std::move(label))}, is_clear)
      .start();
}

Finished continue_newton(const Finish& finish, const std::string& origin, const Memo& memo,
                         const Measured& cells, bool is_clear) {
  const Fit& fit = finish.fit.value();
  Progress progress = Progress::from_memo(memo, fit.weights(), origin);
  const Design design{finish, fit, origin, progress.gram, progress.gram_error};
  return Newton(design, std::move(progress), is_clear).go_on(cells);
}

}  // namespace hetool::language
