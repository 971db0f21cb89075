#pragma once

#include <gmpxx.h>
#include <mpfr.h>

#include <array>
#include <compare>
#include <optional>
#include <string>

#include "base/word.h"

namespace hetool {
inline namespace table {

/// A binary floating-point number of 192 bits. MPFR rounds every operation correctly, so all machines agree.
class Real {
 public:
  Real();
  template <typename Number>
  requires std::is_arithmetic_v<Number>
  // NOLINTNEXTLINE(google-explicit-constructor): literals mix with reals.
  Real(Number number) : Real() {
    assign(static_cast<long double>(number));
  }
  explicit Real(const mpz_class& integer);
  Real(const mpq_class& fraction, mpfr_rnd_t rounding);
  explicit Real(mpfr_srcptr number);
  Real(const Real& other) : Real() { *this = other; }
  Real& operator=(const Real& other);
  ~Real() = default;

  /// `value` times 2^exponent.
  [[nodiscard]] static Real scaled(SignedDoubleWord value, long exponent = 0);
  [[nodiscard]] static Real pi();
  /// Reads what `to_string` gives, which is exact. Nothing unless the text is that of a finite number.
  [[nodiscard]] static std::optional<Real> parse(const std::string& text);
  [[nodiscard]] std::string to_string() const;

  [[nodiscard]] double to_double() const;
  [[nodiscard]] mpq_class to_fraction() const;
  /// Both round to nearest. The second is of this times 2^exponent, which has to fit.
  [[nodiscard]] mpz_class rounded() const;
  [[nodiscard]] SignedDoubleWord to_fixed(long exponent = 0) const;

  /// One of MPFR's functions, such as `mpfr_exp`.
  [[nodiscard]] Real apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
                           mpfr_rnd_t rounding = MPFR_RNDN) const;
  [[nodiscard]] static Real apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t),
                                  const Real& a, const Real& b, mpfr_rnd_t rounding = MPFR_RNDN);
  [[nodiscard]] mpfr_srcptr get() const { return value_; }

  friend Real operator+(const Real& a, const Real& b) { return apply(mpfr_add, a, b); }
  friend Real operator-(const Real& a, const Real& b) { return apply(mpfr_sub, a, b); }
  friend Real operator*(const Real& a, const Real& b) { return apply(mpfr_mul, a, b); }
  friend Real operator/(const Real& a, const Real& b) { return apply(mpfr_div, a, b); }
  Real operator-() const { return apply(mpfr_neg); }
  Real& operator+=(const Real& other) { return *this = *this + other; }
  Real& operator*=(const Real& other) { return *this = *this * other; }
  friend Real abs(const Real& a) { return a.apply(mpfr_abs); }
  friend Real floor(const Real& a) { return a.apply(mpfr_rint_floor); }

  friend bool operator==(const Real& a, const Real& b) { return a.compare(b) == 0; }
  friend std::strong_ordering operator<=>(const Real& a, const Real& b) { return a.compare(b) <=> 0; }

 private:
  void assign(long double number);
  [[nodiscard]] int compare(const Real& other) const;

  /// Held in place, so that arithmetic takes no memory.
  std::array<mp_limb_t, 192 / GMP_NUMB_BITS> limbs_{};
  mpfr_t value_{};
};

}  // namespace table
}  // namespace hetool
