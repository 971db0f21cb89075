#pragma once

#include "kernels/backend.h"

/// What `Backend::convert` works from.
namespace hetool::kernels {

constexpr std::size_t kMaxConversionSources = 192;
/// Rows times the limbs of the first. A row has at most one limb more than it has sources.
constexpr std::size_t kMaxConversionLimbs = 2 * kMaxConversionSources;
/// The fixed point in which a conversion estimates its overflow.
constexpr int kFractionBits = 50;
constexpr int kFractionInputBits = 24;

/// With y_j = scale_j x_j mod p_j, the overflow is v = round(sum of y_j / p_j), where each fraction is
/// taken as (y_j >> fraction_shift) fraction_weight / 2^kFractionBits.
struct ConversionSource {
  Modulus modulus;
  Factor scale;
  Word fraction_shift;
  Word fraction_weight;
};

/// out = sum of weights[j] y_j + weights[last] v + own_scale own. With rows, their super-residues take the
/// place of the y_j. With long sums, all weights but the last have one more factor 2^montgomery_bits for each
/// limb of the longest term.
struct ConversionTarget {
  Modulus modulus;
  const Word* weights;
  Factor own_scale;
  /// For PairedSums: that scale as a weight, and the sum of weights[2 i] weights[2 i + 1].
  Word own_weight;
  DoubleWord weight_products;
};

/// The size of the limbs of a super-residue. A back end that has Montgomery's reduction drops one with each.
constexpr int limb_bits(int montgomery_bits) {
  return montgomery_bits != 0 ? montgomery_bits : kMaxPrimeBits;
}

/// A run of sources. Its super-residue is the integer sum of y_j cofactor_j, which fits `limbs` limbs.
struct ConversionRow {
  std::size_t sources;
  /// No more than the row before has.
  std::size_t limbs;
  std::size_t cofactor_limbs;
  /// The lowest limb of each cofactor, then the next of each, and so on.
  const Word* cofactors;
};

/// Canonical in, canonical out. `own` has an array or a null for each target; `out` may be `own`.
struct Conversion {
  std::span<const ConversionSource> sources;
  std::span<const ConversionTarget> targets;
  std::span<const Word* const> in;
  std::span<const Word* const> own;
  std::span<Word* const> out;
  /// None if the conversion is flat. All but the last have the same number of sources.
  std::span<const ConversionRow> rows;
  /// Whether sums are reduced once at their end, rather than every few terms. Rows need this.
  bool long_sums;
  /// None, or an array for each source that is added to it first. Those sums go to `sums`, unless it is
  /// empty.
  std::span<const Word* const> addends;
  std::span<Word* const> sums;
};

}  // namespace hetool::kernels
