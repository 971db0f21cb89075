#pragma once

#include "rlwe/ciphertext.h"

namespace hetool::rlwe {

/// Splits a polynomial x modulo Q into small digits. Each digit belongs to some rows of a switching key, and
/// digits times their rows' weights add up to x K / Q modulo the key's modulus K.
class Gadget {
 public:
  Gadget() = default;
  Gadget(const Gadget&) = delete;
  Gadget& operator=(const Gadget&) = delete;
  virtual ~Gadget() = default;

  [[nodiscard]] virtual const Basis& key_basis() const = 0;
  /// The rows of each digit.
  [[nodiscard]] virtual std::vector<std::vector<std::size_t>> rows() const = 0;
  [[nodiscard]] virtual std::vector<rns::Expansion> decompose(const rns::Arithmetic& arithmetic,
                                                              Poly x) const = 0;
};

/// Digits that are residues modulo runs of primes.
///
/// Each row of the stored key belongs to a run of the chain's primes: its weight is 1 modulo those and 0
/// modulo every other. Such rows stay valid modulo any subset of the key's primes, and a sum of them serves a
/// larger digit. So primes that a ciphertext has dropped join the special modulus, and digits grow as the
/// level falls (Hwang, Seo and Song 2023).
class RnsGadget final : public Gadget {
 public:
  /// `rows` are the primes of each row of the key. Each digit is a union of rows within `key_basis`.
  RnsGadget(const std::vector<Basis>& rows, std::vector<Basis> digits, Basis key_basis);

  [[nodiscard]] static std::vector<mpz_class> row_weights(const std::vector<Basis>& rows,
                                                          const Basis& key_basis);

  [[nodiscard]] const Basis& key_basis() const override { return key_basis_; }
  [[nodiscard]] std::vector<std::vector<std::size_t>> rows() const override { return rows_; }
  [[nodiscard]] std::vector<rns::Expansion> decompose(const rns::Arithmetic& arithmetic,
                                                      Poly x) const override;

 private:
  Basis key_basis_;
  std::vector<Basis> digits_;
  std::vector<std::vector<std::size_t>> rows_;
};

}  // namespace hetool::rlwe
