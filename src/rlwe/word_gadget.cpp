#include "rlwe/word_gadget.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "rns/crt.h"

namespace hetool::rlwe {
namespace {

/// A word is cut into pieces that every back end takes as residues.
constexpr std::size_t kPieceBits = 48;

struct Piece {
  std::size_t first_bit;
  std::size_t bits;
  Buffer values;
};

using Number = std::vector<mp_limb_t>;

Number to_limbs(const mpz_class& value, std::size_t size) {
  Number limbs(size);
  mpz_export(limbs.data(), nullptr, -1, sizeof(mp_limb_t), 0, 0, value.get_mpz_t());
  return limbs;
}

/// Fills the pieces with the bits of offset + x K / Q, for the centred x modulo Q. Each limb of `scaled` is
/// that of x, divided by the other primes of Q.
void rebuild(const Poly& scaled, const mpz_class& modulus, const mpz_class& offset,
             std::vector<Piece>& pieces) {
  const Basis& basis = scaled.basis();
  // One more, so that any piece can be read from two neighbours.
  const std::size_t size =
      divide_rounding_up(pieces.back().first_bit + pieces.back().bits, GMP_NUMB_BITS) + 1;
  const Number whole = to_limbs(modulus, size);
  const Number start = to_limbs(offset, size);
  std::vector<Number> cofactors;
  std::vector<std::span<const Word>> limbs;
  for (const rns::Modulus& prime : basis) {
    cofactors.push_back(to_limbs(modulus / prime.value, size));
    limbs.push_back(scaled.limb(prime));
  }
  parallel_for(limbs[0].size() / kernels::kBlockWords, [&](std::size_t block) {
    Number value;
    for (std::size_t i = block * kernels::kBlockWords; i < (block + 1) * kernels::kBlockWords; ++i) {
      value = start;
      double overflow = 0;
      for (std::size_t j = 0; j < limbs.size(); ++j) {
        mpn_addmul_1(value.data(), cofactors[j].data(), static_cast<mp_size_t>(size), limbs[j][i]);
        overflow += static_cast<double>(limbs[j][i]) * basis[j].reciprocal;
      }
      mpn_submul_1(value.data(), whole.data(), static_cast<mp_size_t>(size), std::lround(overflow));
      for (Piece& piece : pieces) {
        const std::size_t at = piece.first_bit / GMP_NUMB_BITS;
        const DoubleWord window = DoubleWord{value[at + 1]} << GMP_NUMB_BITS | value[at];
        piece.values.words()[i] =
            static_cast<Word>(window >> piece.first_bit % GMP_NUMB_BITS) & ((Word{1} << piece.bits) - 1);
      }
    }
  });
}

}  // namespace

std::size_t WordGadget::count(std::size_t word_bits, const Basis& key_basis) {
  return mpz_sizeinbase(key_basis.product().get_mpz_t(), 2) / word_bits + 1;
}

std::vector<mpz_class> WordGadget::row_weights(std::size_t word_bits, const Basis& key_basis) {
  std::vector<mpz_class> weights(count(word_bits, key_basis));
  for (std::size_t row = 0; row < weights.size(); ++row) weights[row] = mpz_class(1) << row * word_bits;
  return weights;
}

std::vector<std::vector<std::size_t>> WordGadget::rows() const {
  std::vector<std::vector<std::size_t>> rows(count(word_bits_, key_basis_));
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = {row};
  return rows;
}

std::vector<rns::Expansion> WordGadget::decompose(const rns::Arithmetic& arithmetic, Poly x) const {
  // With half of w added to each word and taken off again below, all are balanced.
  const mpz_class half = mpz_class(1) << (word_bits_ - 1);
  const std::vector<mpz_class> weights = row_weights(word_bits_, key_basis_);
  mpz_class offset;
  std::vector<Piece> pieces;
  for (std::size_t word = 0; word < weights.size(); ++word) {
    offset += half * weights[word];
    for (std::size_t bit = 0; bit < word_bits_; bit += kPieceBits)
      pieces.push_back(
          {word * word_bits_ + bit, std::min(kPieceBits, word_bits_ - bit), Buffer(arithmetic.length())});
  }
  arithmetic.scale(x, rns::inverse_cofactors(x.basis()));
  rebuild(x, key_basis_.product(), offset, pieces);

  std::vector<rns::Expansion> digits;
  for (auto piece = pieces.begin(); piece != pieces.end();) {
    std::vector<rns::Expansion::Term> terms;
    for (std::size_t bit = 0; bit < word_bits_; bit += kPieceBits, ++piece)
      terms.push_back({std::move(piece->values), mpz_class(1) << bit});
    digits.emplace_back(std::move(terms), -half);
  }
  return digits;
}

}  // namespace hetool::rlwe
