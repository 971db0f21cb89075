#pragma once

#include "language/finish/finishing.h"
#include "language/finish/matrix.h"

/// What linear and logistic fits share. All is in terms of means over the rows, and of columns in [-1, 1].
namespace hetool::language {

/// A weight is within this share of its standard error, before it is rounded by at most half as much.
constexpr double kWeightTolerance = 0.01;
/// The same for a standard error, which is rounded to a thousandth.
constexpr double kErrorTolerance = 0.008;

/// Numbers that were opened, each within `error`.
struct Measured {
  Vector values;
  double error = 0;
};

/// The features of a table, and the penalty on their weights.
struct Design {
  const Finish& finish;
  const Fit& fit;
  const std::string& origin;
  /// The mean products of the constant 1 and the features, each within `error`.
  Matrix gram;
  double error = 0;

  [[nodiscard]] double rows() const { return static_cast<double>(fit.rows); }
  /// The ridge on each weight, which is that on a column with a variance of 1.
  [[nodiscard]] Vector penalties() const;
  [[nodiscard]] Matrix penalised(Matrix curvature) const;
  /// Of the Gram matrix with its penalties. It refuses columns that are collinear, by their names.
  [[nodiscard]] Matrix checked_inverse() const;
  [[nodiscard]] Error too_imprecise() const;
};

/// Weights, and how well they are known.
struct Estimate {
  Vector weights;
  Matrix curvature;
  /// Of the curvature with its penalties, and the share by which it may be off.
  Matrix inverse;
  double inverse_error = 0;
  /// From the exact fit, in the norm of that matrix.
  double distance = 0;
  /// Of the residuals. A logistic fit has 1, and an exact one with no rows to spare nothing.
  std::optional<double> deviation = 1;
  double deviation_error = 0;
};

/// How far the root of a number may be off.
[[nodiscard]] double root_error(double square, double error);

/// The most distance that leaves each weight within the precision that was asked for, if one was.
[[nodiscard]] double distance_for_precision(const Design& design, const Matrix& inverse);

/// The weights in their columns' own units, and any standard errors.
[[nodiscard]] Finished report(const Design& design, const Estimate& estimate);

/// A table of one row.
[[nodiscard]] Table row_of(const std::vector<ColumnSpec>& columns, const SecretVector<Decimal>& values);

}  // namespace hetool::language
