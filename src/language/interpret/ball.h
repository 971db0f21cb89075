#pragma once

#include "language/graph/real_functions.h"

namespace hetool::language {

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

  /// Adds `weight` times the term. `scratch` has this one's precision.
  void add(const Ball& term, const mpq_class& weight, Ball& scratch);
  void multiply(const Ball& factor);
  void scale(const mpq_class& factor);
  void apply(RealFunction function);
  void clamp(const Interval& range);

  [[nodiscard]] Real value() const { return Real(value_); }
  /// In bits: the error is at most 2 to this power. It may be infinite either way.
  [[nodiscard]] double error_bits() const { return error_bits_; }

 private:
  [[nodiscard]] double size_bits() const;
  /// Takes what an operation of MPFR returns, which is 0 if it was exact.
  void note_rounding(int inexact);
  void forget();

  mpfr_t value_{};
  double error_bits_;
};

}  // namespace hetool::language
