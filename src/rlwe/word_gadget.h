#pragma once

#include "rlwe/gadget.h"

namespace hetool::rlwe {

/// Balanced digits to the base w = 2^word_bits, one for each row of the key, whose weights are the powers of
/// w. This is the WordDecomp of Fan and Vercauteren (2012) and of Bos, Lauter, Loftus and Naehrig (2013). It
/// rebuilds each coefficient as a whole number, which RnsGadget never has to.
class WordGadget final : public Gadget {
 public:
  WordGadget(std::size_t word_bits, Basis key_basis)
      : word_bits_(word_bits), key_basis_(std::move(key_basis)) {}

  /// The words that hold a residue, with a bit to spare for their balance. Stored keys have so many rows.
  [[nodiscard]] static std::size_t count(std::size_t word_bits, const Basis& key_basis);
  [[nodiscard]] static std::vector<mpz_class> row_weights(std::size_t word_bits, const Basis& key_basis);

  [[nodiscard]] const Basis& key_basis() const override { return key_basis_; }
  [[nodiscard]] std::vector<std::vector<std::size_t>> rows() const override;
  [[nodiscard]] std::vector<rns::Expansion> decompose(const rns::Arithmetic& arithmetic,
                                                      Poly x) const override;

 private:
  std::size_t word_bits_;
  Basis key_basis_;
};

}  // namespace hetool::rlwe
