#include "language/finish/model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace hetool::language {
namespace {

/// A variance within so many errors of 0 is that of a constant.
constexpr double kConstantMargin = 32;
/// A column takes part in a combination if it has this share of the spread.
constexpr double kLeastShare = 1e-3;
/// What arithmetic in doubles may lose of a sum, as a share of its terms.
constexpr double kDoubleRounding = 0x1p-48;

double variance_in(const Matrix& gram, std::size_t column) {
  return gram.rows[column][column] - gram.rows[0][column] * gram.rows[0][column];
}

/// A weight in its column's own units is a combination of those in [-1, 1], with these factors.
Vector own_units(const Fit& fit, std::size_t weight) {
  const double label = fit.is_logistic ? 1 : fit.columns.back().radius;
  Vector factors(fit.weights());
  factors[weight] = weight == 0 ? label : label / fit.columns[weight - 1].radius;
  for (std::size_t other = 1; weight == 0 && other < factors.size(); ++other)
    factors[other] = -label * fit.columns[other - 1].centre / fit.columns[other - 1].radius;
  return factors;
}

/// Its digits are right, but for those that it needs to be within 1.5 tolerances.
Decimal digits_of(double value, double error, double tolerance, double resolution) {
  int place = decimal_exponent_above(std::max(2 * error, std::numeric_limits<double>::min()));
  if (error <= tolerance && resolution > 0) place = std::min(place, decimal_exponent_above(resolution) - 1);
  return Decimal::of(value, place);
}

}  // namespace

double root_error(double square, double error) {
  return square > error ? error / (std::sqrt(square) + std::sqrt(square - error)) : std::sqrt(error);
}

Vector Design::penalties() const {
  Vector result(gram.size());
  // Any penalty takes the weight of a constant to 0, since the intercept has none.
  for (std::size_t j = 1; fit.ridge > 0 && j < result.size(); ++j)
    result[j] =
        variance_in(gram, j) > kConstantMargin * error ? fit.ridge / rows() * variance_in(gram, j) : 1;
  return result;
}

Matrix Design::penalised(Matrix curvature) const {
  const Vector added = penalties();
  for (std::size_t j = 0; j < added.size(); ++j) curvature.rows[j][j] += added[j];
  return curvature;
}

Matrix Design::checked_inverse() const {
  Inverse inverse = inverse_of(penalised(gram), error);
  if (!inverse.dependent) return std::move(inverse.matrix);
  const std::size_t column = *inverse.dependent;
  const double variance = variance_in(gram, column);
  std::vector<std::string> partners;
  for (std::size_t j = 1; j < column && variance > kConstantMargin * error; ++j)
    if (std::pow(inverse.matrix.rows[column][j], 2) * variance_in(gram, j) >
        kLeastShare * kLeastShare * variance)
      partners.push_back(fmt::format("\"{}\"", finish.names[j]));
  throw Error(
      ExitCode::wrong_result,
      fmt::format("{}: the columns are collinear, so no one fit is the best: \"{}\" {}", origin,
                  finish.names[column],
                  partners.empty() ? "is constant, or too nearly so for its range"
                                   : fmt::format("is a combination of {}", fmt::join(partners, ", "))),
      fit.ridge > 0 ? "leave it out, or raise --set ridge" : "leave it out, or add --set ridge=1");
}

Error Design::too_imprecise() const {
  const Matrix inverse = checked_inverse();
  std::size_t worst = 1;
  for (std::size_t j = 2; j < inverse.size(); ++j)
    if (inverse.rows[j][j] > inverse.rows[worst][worst]) worst = j;
  return {ExitCode::wrong_result,
          fmt::format("{}: the numbers are too imprecise for this fit; the hardest column is \"{}\", which "
                      "varies little for its range, or beside the others",
                      origin, finish.names[worst]),
          fmt::format("declare a range that lies close around its values, as in --column "
                      "'{}:real[LOW,HIGH]'; or give paramgen a higher --precision than eval",
                      finish.names[worst])};
}

double distance_for_precision(const Design& design, const Matrix& inverse) {
  double distance = std::numeric_limits<double>::infinity();
  for (std::size_t weight = 0; design.finish.precision && weight < inverse.size(); ++weight)
    distance = std::min(distance, std::exp2(-*design.finish.precision - 1) /
                                      std::sqrt(inverse.form(own_units(design.fit, weight))));
  return distance;
}

Finished report(const Design& design, const Estimate& estimate) {
  const Fit& fit = design.fit;
  const double deviation = estimate.deviation.value_or(0);
  const double precision = design.finish.precision ? std::exp2(-*design.finish.precision - 1) : kLargestReal;
  SecretVector<Decimal> cells(design.finish.names.size(), Decimal::missing());
  for (std::size_t weight = 0; weight < fit.weights(); ++weight) {
    const Vector factors = own_units(fit, weight);
    const double offset = weight == 0 && !fit.is_logistic ? fit.columns.back().centre : 0;
    const double value = offset + dot(factors, estimate.weights);
    const double norm = std::sqrt(estimate.inverse.form(factors));
    if (!(std::abs(value) + norm * (1 + deviation) < kLargestReal / 2))
      throw Error(ExitCode::wrong_result,
                  fmt::format("{}: the weight \"{}\" may be larger than {}, the limit", design.origin,
                              design.finish.names[weight], kLargestReal / 2),
                  "scale its column");
    const double rounding =
        kDoubleRounding * (std::abs(offset) + sum_of_sizes(factors) * sum_of_sizes(estimate.weights));
    const double tolerance =
        std::min(kWeightTolerance * norm * deviation / std::sqrt(design.rows()), precision);
    cells[weight] = digits_of(value, norm * estimate.distance + rounding, tolerance, tolerance);
    if (!fit.standard_errors || !estimate.deviation) continue;
    // With a ridge the covariance has the curvature between two inverses, which triples its error.
    const double variance = std::max(0.0, estimate.curvature.form(estimate.inverse.times(factors)));
    const double slack = norm * norm * estimate.inverse_error * (fit.ridge > 0 ? 3 : 1);
    const double standard_error = deviation * std::sqrt(variance / design.rows());
    const double error = ((deviation + estimate.deviation_error) * root_error(variance, slack) +
                          std::sqrt(variance) * estimate.deviation_error) /
                         std::sqrt(design.rows());
    cells[fit.weights() + weight] =
        digits_of(standard_error, error, kErrorTolerance * standard_error, standard_error / 1000);
  }
  std::vector<ColumnSpec> columns;
  columns.reserve(cells.size());
  for (const std::string& name : design.finish.names) columns.push_back({name, ColumnType::widest_real()});
  return {row_of(columns, cells)};
}

Table row_of(const std::vector<ColumnSpec>& columns, const SecretVector<Decimal>& values) {
  Table table = blank_table(columns, 1);
  for (std::size_t index = 0; index < columns.size(); ++index)
    store_bits(table.columns[index], 0, 0, columns[index].type.bits, values[index].pack());
  return table;
}

}  // namespace hetool::language
