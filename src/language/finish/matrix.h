#pragma once

#include <optional>
#include <span>

#include "base/secret.h"

namespace hetool::language {

using Vector = SecretVector<double>;

[[nodiscard]] double dot(const Vector& a, const Vector& b);
/// a + factor b.
[[nodiscard]] Vector plus(Vector a, double factor, const Vector& b);
[[nodiscard]] double sum_of_sizes(const Vector& a);

/// A symmetric matrix of decrypted numbers, in memory that wipes itself.
struct Matrix {
  std::vector<Vector> rows;

  /// From its lower triangle, row by row.
  [[nodiscard]] static Matrix of_triangle(std::span<const double> entries, std::size_t size);

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] Vector times(const Vector& vector) const;
  /// x' M x.
  [[nodiscard]] double form(const Vector& x) const { return dot(x, times(x)); }
  [[nodiscard]] double trace_with(const Matrix& other) const;
  /// In the norm of a positive matrix, the most that a vector can measure whose entries lie in [-1, 1].
  [[nodiscard]] double corner_norm() const;
};

struct Inverse {
  Matrix matrix;
  /// The first column that cannot be told from a combination of those before it. The start of its row then
  /// has the factors, and the rest of the matrix is of no use.
  std::optional<std::size_t> dependent;
};

/// By sweeps in the order of the columns (Goodnight 1979). Each entry may be off by `error`.
[[nodiscard]] Inverse inverse_of(Matrix matrix, double error);

}  // namespace hetool::language
