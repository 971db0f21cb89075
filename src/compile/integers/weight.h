#pragma once

#include <gmpxx.h>

#include <compare>
#include <memory>

#include "table/numbers/range.h"

namespace hetool::integers {

/// An integer of any size that takes no memory while it fits a word. Making a gate does dozens of operations
/// on weights, and nearly all are 0, 1, 2 or their negatives.
class Weight {
 public:
  // NOLINTBEGIN(google-explicit-constructor): it stands for an integer.
  Weight(int value = 0) : small_(value) {}
  Weight(const mpz_class& value) {
    if (value.fits_slong_p())
      small_ = value.get_si();
    else
      large_ = std::make_shared<const mpz_class>(value);
  }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] mpz_class value() const { return large_ ? *large_ : mpz_class(small_); }
  [[nodiscard]] std::size_t hash() const {
    return large_ ? large_->get_ui() : static_cast<std::size_t>(small_);
  }

  /// The number of least size that equals it modulo `modulus`; itself if that is 0.
  [[nodiscard]] Weight reduced(const Weight& modulus) const {
    if (modulus == 0 ||
        (!large_ && !modulus.large_ && -modulus.small_ / 2 < small_ && small_ <= modulus.small_ / 2))
      return *this;
    if (modulus == 2 && !large_) return static_cast<int>(small_ & 1);
    return least_residue(value(), modulus.value());
  }

  friend Weight operator+(const Weight& a, const Weight& b) {
    Weight sum;
    return a.large_ || b.large_ || __builtin_add_overflow(a.small_, b.small_, &sum.small_)
               ? Weight(mpz_class(a.value() + b.value()))
               : sum;
  }

  friend Weight operator*(const Weight& a, const Weight& b) {
    Weight product;
    return a.large_ || b.large_ || __builtin_mul_overflow(a.small_, b.small_, &product.small_)
               ? Weight(mpz_class(a.value() * b.value()))
               : product;
  }

  friend std::strong_ordering operator<=>(const Weight& a, const Weight& b) {
    return a.large_ || b.large_ ? cmp(a.value(), b.value()) <=> 0 : a.small_ <=> b.small_;
  }

  friend bool operator==(const Weight& a, const Weight& b) { return std::is_eq(a <=> b); }

 private:
  long small_ = 0;
  std::shared_ptr<const mpz_class> large_;
};

}  // namespace hetool::integers
