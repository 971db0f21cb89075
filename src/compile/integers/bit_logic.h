#pragma once

#include <vector>

#include "compile/integers/gate_builder.h"

namespace hetool::integers {

/// An integer as values that are 0 or 1, lowest first, in two's complement.
struct Bits {
  std::vector<Affine> bits;
  bool is_signed = false;

  /// At any position.
  [[nodiscard]] Affine operator[](std::size_t position) const {
    return position < bits.size() ? bits[position] : is_signed ? bits.back() : Affine{};
  }
  [[nodiscard]] mpz_class weight(std::size_t position) const {
    return mpz_class(is_signed && position + 1 == bits.size() ? -1 : 1) << position;
  }
  /// Those from `position` on that a value of this type has.
  [[nodiscard]] Bits slice(std::size_t position, const ColumnType& type) const;
  [[nodiscard]] static Bits of(const mpz_class& constant);
};

/// Gates on values that are 0 or 1, under any modulus. Modulo 2 an XOR is free; otherwise it is a product.
class BitLogic {
 public:
  struct Digits {
    Affine sum;
    Affine carry;
  };

  explicit BitLogic(GateBuilder& builder) : builder_(&builder) {}

  [[nodiscard]] GateBuilder& builder() const { return *builder_; }

  [[nodiscard]] Affine opposite(const Affine& a) const { return builder_->sum({{&a, -1}}, 1); }
  [[nodiscard]] Affine both(const Affine& a, const Affine& b) const;
  [[nodiscard]] Affine either(const Affine& a, const Affine& b) const;
  [[nodiscard]] Affine differ(const Affine& a, const Affine& b) const;
  /// Only the condition has to be 0 or 1.
  [[nodiscard]] Affine choose(const Affine& condition, const Affine& then, const Affine& otherwise) const;
  /// The sum of at most three. The last is the one that may come late.
  [[nodiscard]] Digits add(std::vector<Affine> bits) const;

  [[nodiscard]] Affine equal(const Bits& a, const Bits& b) const;
  [[nodiscard]] Affine whole(const Bits& value) const;

 private:
  GateBuilder* builder_;
};

}  // namespace hetool::integers
