#pragma once

#include "schemes/ckks/context.h"
#include "schemes/ckks/embedding.h"

namespace hetool::ckks {

/// A real number in [-1, 1] for each slot, with kFractionBits after the point.
using Values = SecretVector<Fixed>;

constexpr Fixed kOne = Fixed{1} << kFractionBits;

/// The nearest double of a value that has kFractionBits after the point.
constexpr double to_double(Fixed value) {
  return static_cast<double>(static_cast<SignedDoubleWord>(value)) / static_cast<double>(kOne);
}

/// Divides coefficients by a scale whose size is from 1 to 2^kFractionBits.
class Unscaler {
 public:
  explicit Unscaler(const mpq_class& scale);
  [[nodiscard]] Fixed operator()(Fixed coefficient) const { return times(coefficient << shift_, factor_); }

 private:
  std::size_t shift_ = 0;
  Fixed factor_ = 0;
};

/// Between slots and polynomials. A scale may be negative, and need not be an integer. No value steers a
/// branch.
class Encoder {
 public:
  explicit Encoder(const rns::Arithmetic& arithmetic)
      : arithmetic_(&arithmetic), embedding_(arithmetic.length()) {}

  /// Added to the first part of an encryption of zero, that encrypts the values.
  void add(Poly& total, const Values& values, const mpq_class& scale) const;
  /// The same for one value in all slots.
  void add(Poly& total, Fixed value, const mpq_class& scale) const;

  /// The scale's size is from 1 to 2^kFractionBits. A slot of 32 or more wraps round.
  [[nodiscard]] Embedding::Line decode(const Poly& phase, const mpq_class& scale) const;
  /// The coefficients, modulo 2^128.
  [[nodiscard]] SecretVector<Fixed> coefficients(const Poly& phase) const;

 private:
  void add_coefficients(Poly& total, const Embedding::Line& coefficients, const mpq_class& scale) const;

  const rns::Arithmetic* arithmetic_;
  Embedding embedding_;
};

}  // namespace hetool::ckks
