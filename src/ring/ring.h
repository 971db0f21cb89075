#pragma once

#include <cmath>

#include "rns/arithmetic.h"

namespace hetool::ring {

using rns::Basis;
using rns::Modulus;
using rns::Poly;
using rns::SmallPoly;

/// A polynomial made ready to be multiplied. Its layout is the ring's and the back end's own business.
using Operand = rns::Limbs<struct OperandForm>;

/// Modulo a prime that either operand lacks, their product counts as zero.
struct Product {
  const Operand* left;
  const Operand* right;
  /// In a split ring, the left one may be taken with its slots moved down by a multiple of kBlockWords.
  std::size_t shift = 0;
};
using SumOfProducts = std::vector<Product>;

/// More terms for each of several sums, which are dealt with a prime at a time while its limbs are in cache.
struct FurtherTerms {
  /// Each is multiplied by its operand in the sum's row, modulo the primes of `digit_basis`.
  std::span<rns::Expansion> digits;
  std::vector<std::vector<const Operand*>> rows;
  Basis digit_basis;
  /// None, or one for each sum.
  std::vector<const Poly*> addends;
  /// None, or more products for each sum, whose total has a factor.
  std::vector<SumOfProducts> scaled;
  mpz_class scale = 1;
  /// Modulo the digits' primes, all products but theirs are multiplied by this.
  mpz_class factor_before_digits = 1;
};

/// How a product comes back into the ring.
enum class Reduction {
  /// These transforms work modulo Phi_m itself: for powers of two, and for products of Fermat primes.
  negacyclic,
  tensor,
  /// The part of a cyclotomic ring that X -> X^2 fixes. Modulo 2 it has as many slots as coefficients.
  split,
  /// For any m, the product is taken in full and then reduced (Bajard, Eynard, Hasan, Martins, Sousa and
  /// Zucca 2017). Such a ring is called padded, and has the basis 1, X, ..., X^(n - 1).
  barrett,
  sparse,
  montgomery
};

/// What is known about a ring without building it.
struct RingShape {
  /// m, in Z[X] / Phi_m.
  std::size_t index = 0;
  std::size_t dimension = 0;
  /// Every prime must be 1 modulo this.
  Word prime_step = 0;
  /// The independent terms that an error is drawn as.
  std::size_t error_terms = 0;
  /// No coefficient exceeds this times the sum of the sizes of an element's embeddings.
  double embedding_weight = 0;
  Reduction reduction = Reduction::negacyclic;

  [[nodiscard]] bool is_split() const { return reduction == Reduction::split; }
  /// The basis of a tensor ring or a split one is permuted by every automorphism, and adds up to 1 or -1.
  [[nodiscard]] bool has_normal_basis() const { return reduction == Reduction::tensor || is_split(); }
  /// The variance of an embedding, where the coefficients are independent and have the variance 1. A split
  /// ring's is a bound, which docs/noise.md derives.
  [[nodiscard]] double spread() const {
    return static_cast<double>(is_split() ? (dimension / 2048 + 1) * 65537 : dimension);
  }
  /// The same for an error with a sigma of 1.
  [[nodiscard]] double error_spread() const { return static_cast<double>(is_split() ? index : error_terms); }
  /// No embedding exceeds this times the largest coefficient.
  [[nodiscard]] double largest_embedding() const {
    return std::sqrt(static_cast<double>(dimension) * spread());
  }

  [[nodiscard]] bool is_padded() const { return reduction >= Reduction::barrett; }
  [[nodiscard]] bool is_power_of_two() const { return std::has_single_bit(index); }
  /// The length of a limb. Products ignore what lies past the dimension, and leave zeros there.
  [[nodiscard]] std::size_t length() const {
    return divide_rounding_up(dimension, kernels::kBlockWords) * kernels::kBlockWords;
  }
};

/// A cyclotomic ring, or a part of one, modulo any suitable primes and in one fixed basis.
/// Products come back as coefficients, so a ring needs no evaluation form that is closed under products.
class Ring {
 public:
  Ring(const RingShape& shape, const kernels::Backend& backend)
      : shape_(shape), arithmetic_(backend, shape.length()) {}
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  virtual ~Ring() = default;

  [[nodiscard]] const RingShape& shape() const { return shape_; }
  [[nodiscard]] const rns::Arithmetic& arithmetic() const { return arithmetic_; }

  /// Reuses the memory of `x` where it can.
  [[nodiscard]] Operand to_operand(Poly x) const;
  [[nodiscard]] Operand copy_to_operand(const Poly& x, const Basis& basis) const;
  [[nodiscard]] Operand to_operand(const SmallPoly& x, const Basis& basis) const;
  [[nodiscard]] Operand to_operand(rns::Expansion x, const Basis& basis) const;
  /// One result for each sum. Sums that share operands are quicker together.
  [[nodiscard]] std::vector<Poly> evaluate(const std::vector<SumOfProducts>& sums, const Basis& basis,
                                           const FurtherTerms& further = {}) const;
  [[nodiscard]] Poly multiply(const Operand& left, const Operand& right, const Basis& basis) const;

  /// Makes the sum of two operands, on the primes of the first.
  [[nodiscard]] Operand add(const Operand& left, const Operand& right) const;

  /// With Reduction::montgomery, the ring whose products are divided by the unit M = X^(N / 2) + 1, where N
  /// is the length of the transform. It has its own operands. Any other ring has M = 1, and is its own.
  [[nodiscard]] virtual const Ring& montgomery() const { return *this; }
  /// x M.
  [[nodiscard]] virtual Poly to_montgomery(Poly x) const { return x; }

  /// Takes `shape().error_terms` independent terms to an error that is spherical, in the ring's basis.
  [[nodiscard]] virtual SmallPoly reduce(SmallPoly terms) const = 0;
  /// The squared size of each complex embedding, in any order.
  [[nodiscard]] virtual SecretVector<double> embedding_norms(const SmallPoly& x) const = 0;

 protected:
  /// The operand may be longer than the coefficients. If `limb` is not reused for it, it is wiped.
  [[nodiscard]] virtual Buffer forward(const Modulus& prime, Buffer limb,
                                       kernels::Upcoming upcoming) const = 0;
  [[nodiscard]] virtual Buffer forward_from(const Modulus& prime, rns::Expansion& x,
                                            kernels::Upcoming upcoming) const {
    return forward(prime, x.take(arithmetic_.backend(), prime), upcoming);
  }
  /// Transforms a product back and reduces it. If `product` is not reused for that, it is wiped.
  [[nodiscard]] virtual Buffer inverse(const Modulus& prime, Buffer product,
                                       kernels::Upcoming upcoming) const = 0;
  /// A table of that prime's transforms that is as long as a limb, if there is one.
  [[nodiscard]] virtual const Word* long_table(const Modulus& /*prime*/) const { return nullptr; }
  /// The length of an operand or a product.
  [[nodiscard]] virtual std::size_t transform_length() const { return shape_.length(); }

 private:
  class Evaluation;

  RingShape shape_;
  rns::Arithmetic arithmetic_;
};

}  // namespace hetool::ring
