#include "rns/hierarchy.h"

#include <algorithm>

#include "base/error.h"

namespace hetool::rns {
namespace {

using kernels::ConversionRow;

/// With wide primes one long sum is quicker as soon as the terms exceed the lane's kTermsPerSum. The other
/// lanes have room for any conversion, or reduce every few terms either way.
bool flat_gains_by_long_sums(const kernels::Backend& backend, std::size_t sources) {
  return backend.prime_bits > kernels::kMaxPrimeBits && sources >= 4;
}

}  // namespace

std::vector<ConversionRow> lay_out_rows(const kernels::Backend& backend, const Basis& sources,
                                        std::size_t columns) {
  const std::size_t limb_bits = kernels::limb_bits(backend.montgomery_bits);
  std::vector<ConversionRow> rows;
  for (std::size_t first = 0; first < sources.size(); first += columns) {
    const std::size_t count = std::min(columns, sources.size() - first);
    // Widths stand in for the primes, so that trying many column counts takes no long arithmetic.
    std::size_t bits = 0;
    int narrowest = kernels::kMaxWidePrimeBits;
    for (std::size_t j = first; j < first + count; ++j) {
      bits += sources[j].bits();
      narrowest = std::min(narrowest, sources[j].bits());
    }
    rows.push_back(
        {.sources = count,
         .limbs = divide_rounding_up(bits + std::bit_width(count - 1), limb_bits),
         .cofactor_limbs = divide_rounding_up(std::max<std::size_t>(bits - narrowest, 1), limb_bits)});
  }
  for (std::size_t row = rows.size(); row-- > 1;)
    rows[row - 1].limbs = std::max(rows[row - 1].limbs, rows[row].limbs);
  return rows;
}

Hierarchy::Hierarchy(const kernels::Backend& backend, const Basis& sources, std::size_t columns)
    : columns_(std::max<std::size_t>(1, std::min(columns, sources.size()))),
      long_sums_(columns_ > 1 || flat_gains_by_long_sums(backend, sources.size())),
      montgomery_bits_(backend.montgomery_bits) {
  if (columns_ == 1) return;
  rows_ = lay_out_rows(backend, sources, columns_);
  ensure(rows_.size() * rows_[0].limbs <= kernels::kMaxConversionLimbs, "super-residues fit the kernel");
  std::size_t words = 0;
  for (const ConversionRow& row : rows_) words += row.sources * row.cofactor_limbs;
  cofactor_limbs_.resize(words);

  const int limb_bits = kernels::limb_bits(montgomery_bits_);
  const Word mask = ~Word{0} >> (64 - limb_bits);
  Word* limbs = cofactor_limbs_.data();
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    ConversionRow& row = rows_[index];
    const Basis primes = sources.slice(index * columns_, columns_);
    const mpz_class product = primes.product();
    for (std::size_t j = 0; j < row.sources; ++j) {
      mpz_class cofactor = product / primes[j].value;
      cofactor_bits_ += mpz_sizeinbase(cofactor.get_mpz_t(), 2);
      for (std::size_t rank = 0; rank < row.cofactor_limbs; ++rank, cofactor >>= limb_bits)
        limbs[rank * row.sources + j] = cofactor.get_ui() & mask;
    }
    row.cofactors = limbs;
    limbs += row.sources * row.cofactor_limbs;
  }
}

std::vector<mpz_class> Hierarchy::row_cofactors(const Basis& sources) const {
  const std::size_t limbs = rows_.empty() ? 1 : rows_[0].limbs;
  const mpz_class scaled = sources.product() << (long_sums_ ? limbs * montgomery_bits_ : 0);
  std::vector<mpz_class> cofactors;
  for (std::size_t first = 0; first < sources.size(); first += columns_)
    cofactors.emplace_back(scaled / sources.slice(first, columns_).product());
  return cofactors;
}

std::size_t Hierarchy::bytes() const {
  return std::span(rows_).size_bytes() + std::span(cofactor_limbs_).size_bytes();
}

}  // namespace hetool::rns
