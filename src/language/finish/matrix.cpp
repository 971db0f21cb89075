#include "language/finish/matrix.h"

#include <cmath>
#include <numeric>

namespace hetool::language {

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector plus(Vector a, double factor, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

double sum_of_sizes(const Vector& a) {
  return std::accumulate(a.begin(), a.end(), 0.0,
                         [](double sum, double entry) { return sum + std::abs(entry); });
}

Matrix Matrix::of_triangle(std::span<const double> entries, std::size_t size) {
  Matrix matrix{std::vector(size, Vector(size))};
  for (std::size_t i = 0; i < size; ++i)
    for (std::size_t j = 0; j <= i; ++j) matrix.rows[i][j] = matrix.rows[j][i] = entries[i * (i + 1) / 2 + j];
  return matrix;
}

Vector Matrix::times(const Vector& vector) const {
  Vector result;
  for (const Vector& row : rows) result.push_back(dot(row, vector));
  return result;
}

double Matrix::trace_with(const Matrix& other) const {
  double trace = 0;
  for (std::size_t i = 0; i < size(); ++i) trace += dot(rows[i], other.rows[i]);
  return trace;
}

double Matrix::corner_norm() const {
  double squared = 0;
  for (const Vector& row : rows) squared += sum_of_sizes(row);
  return std::sqrt(squared);
}

Inverse inverse_of(Matrix matrix, double error) {
  constexpr double kMargin = 8;
  std::vector<Vector>& rows = matrix.rows;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    // The pivot is the mean square of what the earlier columns leave of this one.
    double gain = 1;
    for (std::size_t j = 0; j < k; ++j) gain += std::abs(rows[k][j]);
    const double pivot = rows[k][k];
    if (!(pivot > kMargin * error * gain * gain)) return {std::move(matrix), k};
    const Vector line = rows[k];
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = plus(std::move(rows[i]), -line[i] / pivot, line);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i][k] = rows[k][i] = line[i] / pivot;
    rows[k][k] = -1 / pivot;
  }
  for (Vector& row : rows)
    for (double& entry : row) entry = -entry;
  return {std::move(matrix)};
}

}  // namespace hetool::language
