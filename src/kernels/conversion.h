#pragma once

#include "kernels/backend.h"

/// What `Backend::convert` works from.
namespace hetool::kernels {

constexpr std::size_t kMaxConversionSources = 192;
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

/// out = sum of weights[j] y_j + weights[last] v + own_scale own.
struct ConversionTarget {
  Modulus modulus;
  const Word* weights;
  Factor own_scale;
};

/// Canonical in, canonical out. `own` has an array or a null for each target; `out` may be `own`.
struct Conversion {
  std::span<const ConversionSource> sources;
  std::span<const ConversionTarget> targets;
  std::span<const Word* const> in;
  std::span<const Word* const> own;
  std::span<Word* const> out;
};

}  // namespace hetool::kernels
