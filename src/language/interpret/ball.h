#pragma once

#include "language/graph/real_functions.h"

namespace hetool::language {

/// Enough for any precision that can be asked for, unless the value is very large.
constexpr int kLeastDecimals = 15;
/// It takes a difference of numbers at the limit of their size to below the least that is printed.
constexpr mpfr_prec_t kCarefulBits = 2048;

/// A number of any precision, with a bound on how far its roundings have taken it from the exact one.
class Ball {
 public:
  /// It is 0. Its memory is GMP's, and is wiped as that of integers is.
  explicit Ball(mpfr_prec_t bits);
  Ball(const Ball& other);
  /// Both have one precision.
  Ball& operator=(const Ball& other);
  ~Ball() { mpfr_clear(value_); }

  void assign(const mpq_class& number);
  void assign(const Decimal& number);

  /// Adds to its error.
  void widen(double error);

  /// Adds `weight` times the term. `scratch` has this one's precision.
  void add(const Ball& term, const mpq_class& weight, Ball& scratch);
  void multiply(const Ball& factor);
  void scale(const mpq_class& factor);
  /// These two leave it missing where the function has no value, or a divisor cannot be told from 0.
  void apply(RealFunction function);
  void divide(Ball divisor);
  void clamp(const Interval& range);

  /// So is all that is computed from it.
  [[nodiscard]] bool is_missing() const { return mpfr_nan_p(value_) != 0; }
  [[nodiscard]] Real value() const { return Real(value_); }
  /// In bits: the error is at most 2 to this power. It may be infinite either way.
  [[nodiscard]] double error_bits() const { return error_bits_; }

  /// The place of its 17th digit, or of its 15th decimal if that is finer.
  [[nodiscard]] int last_place() const;

 private:
  [[nodiscard]] double size_bits() const;
  /// Takes what an operation of MPFR returns, which is 0 if it was exact.
  void note_rounding(int inexact);
  void forget();

  mpfr_t value_{};
  double error_bits_;
};

}  // namespace hetool::language
