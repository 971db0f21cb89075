#include "table/numbers/real.h"

#include <fmt/format.h>

#include "base/word.h"

namespace hetool {
inline namespace table {
namespace {

/// Far beyond any scale or value, and small enough for any arithmetic on it to stay finite.
constexpr long kLargestExponent = 1 << 16;

}  // namespace

Real::Real() {
  mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, limbs_.size() * GMP_NUMB_BITS, limbs_.data());
}

Real::Real(const mpz_class& integer) : Real() { mpfr_set_z(value_, integer.get_mpz_t(), MPFR_RNDN); }

Real::Real(const mpq_class& fraction, mpfr_rnd_t rounding) : Real() {
  mpfr_set_q(value_, fraction.get_mpq_t(), rounding);
}

Real::Real(mpfr_srcptr number) : Real() { mpfr_set(value_, number, MPFR_RNDN); }

Real& Real::operator=(const Real& other) {
  if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
  return *this;
}

void Real::assign(long double number) {
  const auto narrow = static_cast<double>(number);
  if (narrow == number)
    mpfr_set_d(value_, narrow, MPFR_RNDN);
  else
    mpfr_set_ld(value_, number, MPFR_RNDN);
}

Real Real::scaled(SignedDoubleWord value, long exponent) {
  Real result;
  mpfr_set_si_2exp(result.value_, static_cast<long>(value >> 64), 64, MPFR_RNDN);
  mpfr_add_ui(result.value_, result.value_, static_cast<Word>(value), MPFR_RNDN);
  mpfr_mul_2si(result.value_, result.value_, exponent, MPFR_RNDN);
  return result;
}

Real Real::pi() {
  Real result;
  mpfr_const_pi(result.value_, MPFR_RNDN);
  return result;
}

std::optional<Real> Real::parse(const std::string& text) {
  Real result;
  if (mpfr_set_str(result.value_, text.c_str(), 16, MPFR_RNDN) != 0 || mpfr_number_p(result.value_) == 0 ||
      (result != 0 && std::abs(mpfr_get_exp(result.value_)) > kLargestExponent))
    return std::nullopt;
  return result;
}

std::string Real::to_string() const {
  mpz_class mantissa;
  const long exponent = mpfr_get_z_2exp(mantissa.get_mpz_t(), value_);
  return mantissa == 0 ? "0" : fmt::format("{}p{}", mantissa.get_str(16), exponent);
}

double Real::to_double() const { return mpfr_get_d(value_, MPFR_RNDN); }

mpq_class Real::to_fraction() const {
  mpq_class fraction;
  mpfr_get_q(fraction.get_mpq_t(), value_);
  return fraction;
}

mpz_class Real::rounded() const {
  mpz_class integer;
  mpfr_get_z(integer.get_mpz_t(), value_, MPFR_RNDN);
  return integer;
}

SignedDoubleWord Real::to_fixed(long exponent) const {
  Real rest;
  mpfr_mul_2si(rest.value_, value_, exponent, MPFR_RNDN);
  mpfr_rint(rest.value_, rest.value_, MPFR_RNDN);
  mpfr_div_2ui(rest.value_, rest.value_, 64, MPFR_RNDN);
  const long high = mpfr_get_si(rest.value_, MPFR_RNDD);
  mpfr_sub_si(rest.value_, rest.value_, high, MPFR_RNDN);
  mpfr_mul_2ui(rest.value_, rest.value_, 64, MPFR_RNDN);
  return SignedDoubleWord{high} << 64 | mpfr_get_ui(rest.value_, MPFR_RNDN);
}

Real Real::apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), mpfr_rnd_t rounding) const {
  Real result;
  function(result.value_, value_, rounding);
  return result;
}

Real Real::apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), const Real& a,
                 const Real& b, mpfr_rnd_t rounding) {
  Real result;
  function(result.value_, a.value_, b.value_, rounding);
  return result;
}

int Real::compare(const Real& other) const { return mpfr_cmp(value_, other.value_); }

}  // namespace table
}  // namespace hetool
