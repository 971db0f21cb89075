#include "language/interpret/ball.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hetool::language {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

/// The bits of the sum and of the product of two sizes that are given in bits.
double bits_of_sum(double a, double b) {
  const auto [small, large] = std::minmax(a, b);
  return small == -kEndless || large == kEndless ? large : large + std::log2(1 + std::exp2(small - large));
}

double bits_of_product(double a, double b) { return std::min(a, b) == -kEndless ? -kEndless : a + b; }

double bits_of(const mpz_class& number) {
  long exponent = 0;
  const double mantissa = mpz_get_d_2exp(&exponent, number.get_mpz_t());
  return std::log2(std::abs(mantissa)) + static_cast<double>(exponent);
}

}  // namespace

Ball::Ball(mpfr_prec_t bits) : error_bits_(-kEndless) {
  mpfr_init2(value_, bits);
  mpfr_set_zero(value_, 1);
}

Ball::Ball(const Ball& other) : Ball(mpfr_get_prec(other.value_)) { *this = other; }

Ball& Ball::operator=(const Ball& other) {
  if (this == &other) return *this;
  mpfr_set(value_, other.value_, MPFR_RNDN);
  error_bits_ = other.error_bits_;
  return *this;
}

int Ball::last_place() const {
  constexpr int kSignificantDigits = 17;
  return std::max(std::min(decimal_exponent_above(abs(value())) - kSignificantDigits, -kLeastDecimals),
                  -Decimal::kFurthestExponent);
}

double Ball::size_bits() const {
  long exponent = 0;
  const double mantissa = mpfr_get_d_2exp(&exponent, value_, MPFR_RNDA);
  return std::log2(std::abs(mantissa)) + static_cast<double>(exponent);
}

void Ball::note_rounding(int inexact) {
  if (inexact == 0) return;
  if (mpfr_number_p(value_) == 0) return forget();
  const mpfr_exp_t last_bit =
      mpfr_zero_p(value_) != 0 ? mpfr_get_emin() : mpfr_get_exp(value_) - mpfr_get_prec(value_);
  error_bits_ = bits_of_sum(error_bits_, static_cast<double>(last_bit));
}

void Ball::forget() {
  mpfr_set_zero(value_, 1);
  error_bits_ = kEndless;
}

void Ball::assign(const mpq_class& number) {
  error_bits_ = -kEndless;
  note_rounding(number.get_den() == 1 ? mpfr_set_z(value_, number.get_num_mpz_t(), MPFR_RNDN)
                                      : mpfr_set_q(value_, number.get_mpq_t(), MPFR_RNDN));
}

void Ball::assign(const Decimal& number) {
  constexpr int kPlacesInWord = 19;
  if (number.exponent > 0 || number.exponent < -kPlacesInWord) return assign(number.exact_value());
  // Nearly every cell is a quotient of small numbers, which needs no fraction.
  Word divisor = 1;
  for (int place = 0; place > number.exponent; --place) divisor *= 10;
  error_bits_ = -kEndless;
  note_rounding(mpfr_div_ui(value_, Real::scaled(number.digits).get(), divisor, MPFR_RNDN));
}

void Ball::widen(double error) { error_bits_ = bits_of_sum(error_bits_, std::log2(error)); }

void Ball::add(const Ball& term, const mpq_class& weight, Ball& scratch) {
  if (weight != 1) (scratch = term).scale(weight);
  const Ball& added = weight != 1 ? scratch : term;
  error_bits_ = bits_of_sum(error_bits_, added.error_bits_);
  note_rounding(mpfr_add(value_, value_, added.value_, MPFR_RNDN));
}

void Ball::scale(const mpq_class& factor) {
  error_bits_ = bits_of_product(error_bits_, bits_of(factor.get_num()) - bits_of(factor.get_den()));
  note_rounding(mpfr_mul_q(value_, value_, factor.get_mpq_t(), MPFR_RNDN));
}

void Ball::multiply(const Ball& factor) {
  error_bits_ = bits_of_sum(bits_of_product(error_bits_, bits_of_sum(factor.size_bits(), factor.error_bits_)),
                            bits_of_product(size_bits(), factor.error_bits_));
  note_rounding(mpfr_mul(value_, value_, factor.value_, MPFR_RNDN));
}

/// The error grows by the function's largest slope within the ball.
void Ball::apply(RealFunction function) {
  if (is_missing()) return;
  const double size = size_bits();
  const bool has_pole = function == RealFunction::inv || function == RealFunction::log;
  const bool needs_positive = function == RealFunction::log || function == RealFunction::sqrt;
  if (error_bits_ == kEndless) return;
  if ((has_pole && error_bits_ >= size - 1) ||
      (needs_positive && mpfr_sgn(value_) < 0 && size > error_bits_ + 1))
    return mpfr_set_nan(value_);
  if (function == RealFunction::exp && error_bits_ > -1) return forget();
  switch (function) {
    case RealFunction::abs:
      return note_rounding(mpfr_abs(value_, value_, MPFR_RNDN));
    case RealFunction::sin:
    case RealFunction::cos:
      // MPFR would work out pi to as many bits as the argument has before its point.
      if (size > static_cast<double>(mpfr_get_prec(value_))) return forget();
      return note_rounding((function == RealFunction::sin ? mpfr_sin : mpfr_cos)(value_, value_, MPFR_RNDN));
    case RealFunction::inv:
      error_bits_ += 1 - 2 * size;
      return note_rounding(mpfr_ui_div(value_, 1, value_, MPFR_RNDN));
    case RealFunction::log:
      error_bits_ += 1 - size;
      return note_rounding(mpfr_log(value_, value_, MPFR_RNDN));
    case RealFunction::sqrt:
      // A rounding may take a variance just below 0.
      if (mpfr_sgn(value_) < 0) mpfr_set_zero(value_, 1);
      error_bits_ = error_bits_ < size ? error_bits_ - size / 2 : error_bits_ / 2;
      return note_rounding(mpfr_sqrt(value_, value_, MPFR_RNDN));
    case RealFunction::exp: {
      const int inexact = mpfr_exp(value_, value_, MPFR_RNDN);
      error_bits_ = bits_of_product(error_bits_, size_bits() + 1);
      return note_rounding(inexact);
    }
    case RealFunction::tanh:
      return note_rounding(mpfr_tanh(value_, value_, MPFR_RNDN));
    case RealFunction::sigmoid: {
      // It is 1 / (1 + e) or e / (1 + e), for an e = exp(-|x|) that cannot overflow.
      if (error_bits_ > -1) return forget();
      const bool is_low = mpfr_sgn(value_) < 0;
      if (!is_low) scale(-1);
      apply(RealFunction::exp);
      const Ball small = *this;
      note_rounding(mpfr_add_ui(value_, value_, 1, MPFR_RNDN));
      apply(RealFunction::inv);
      if (is_low) multiply(small);
    }
  }
}

void Ball::divide(Ball divisor) {
  divisor.apply(RealFunction::inv);
  multiply(divisor);
}

void Ball::clamp(const Interval& range) {
  mpfr_max(value_, value_, range.lowest.get(), MPFR_RNDN);
  mpfr_min(value_, value_, range.highest.get(), MPFR_RNDN);
}

}  // namespace hetool::language
