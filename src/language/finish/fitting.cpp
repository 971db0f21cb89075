#include "language/finish/fitting.h"

#include <algorithm>
#include <cmath>

#include "language/finish/formula_finisher.h"
#include "language/finish/newton.h"

namespace hetool::language {
namespace {

/// What a cell loses as a double, and in the arithmetic that follows.
constexpr double kLeastCellError = 0x1p-50;
/// Where the residuals are too small to measure against, the fitted values have to be this close, as a share
/// of half the label's range.
constexpr double kFittedValueError = 0x1p-20;

Measured measured_cells(const Opening& opened, const Finish& finish) {
  Measured cells;
  for (const Ball& cell : cell_values(opened, finish)) {
    cells.values.push_back(cell.value().to_double());
    cells.error = std::max(cells.error, std::exp2(cell.error_bits()));
  }
  cells.error += kLeastCellError;
  return cells;
}

/// `label` has the mean product of the label with each column, and then its mean square.
Finished least_squares(const Design& design, Vector label) {
  const double square = label.back();
  label.pop_back();
  Estimate estimate{.curvature = design.gram, .inverse = design.checked_inverse()};
  estimate.weights = estimate.inverse.times(label);
  const double gain = 1 + sum_of_sizes(estimate.weights);
  const double norm = estimate.inverse.corner_norm();
  // A penalty follows from a variance, and so from three cells.
  const double error = design.error * (1 + 3 * std::min(1.0, design.fit.ridge / design.rows()));
  estimate.inverse_error = error * norm * norm;
  if (!(estimate.inverse_error < 0.5)) throw design.too_imprecise();
  estimate.inverse_error /= 1 - estimate.inverse_error;
  estimate.distance = error * gain * norm * (1 + estimate.inverse_error);

  const double spare_rows = design.rows() - (design.fit.ridge > 0 ? estimate.inverse.trace_with(design.gram)
                                                                  : static_cast<double>(label.size()));
  const double residual =
      std::max(0.0, square - 2 * dot(estimate.weights, label) + design.gram.form(estimate.weights));
  estimate.deviation.reset();
  if (spare_rows > 0.5) {
    const double share = design.rows() / spare_rows;
    estimate.deviation = std::sqrt(residual * share);
    estimate.deviation_error =
        root_error(residual * share, error * gain * gain * share) + estimate.distance * std::sqrt(share);
  }
  const double allowed = std::max(
      kFittedValueError, kWeightTolerance * estimate.deviation.value_or(0) / std::sqrt(design.rows()));
  Finished result = report(design, estimate);
  if (estimate.distance > std::min(allowed, distance_for_precision(design, estimate.inverse)))
    result.doubt = design.too_imprecise();
  return result;
}

}  // namespace

Finished finish_fit(const Opening& opened, const Finish& finish, const std::string& origin) {
  const Fit& fit = finish.fit.value();
  const bool is_clear = opened.errors.empty();
  Measured cells = measured_cells(opened, finish);
  if (finish.round > 0) return continue_newton(finish, origin, opened.memo, cells, is_clear);

  cells.values.insert(cells.values.begin(), 1);
  const Design design{finish, fit, origin, Matrix::of_triangle(cells.values, fit.weights()), cells.error};
  const Vector label(
      cells.values.begin() + static_cast<std::ptrdiff_t>(fit.weights() * (fit.weights() + 1) / 2),
      cells.values.end());
  return fit.is_logistic ? start_newton(design, label, is_clear) : least_squares(design, label);
}

}  // namespace hetool::language
