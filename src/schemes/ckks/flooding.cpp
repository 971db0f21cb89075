#include "schemes/ckks/flooding.h"

#include <algorithm>
#include <cmath>

#include "ring/samplers.h"
#include "schemes/ckks/noise_model.h"

namespace hetool::ckks {

std::vector<rlwe::Flood> add_floods(const Context& context, ColumnEstimate& column, bool has_cells,
                                    std::size_t floods) {
  constexpr double kHopeless = 1e30;
  const double zeros = context.crypto().parties
                           ? 0
                           : static_cast<double>(floods) * NoiseModel(context).fresh_from_public_key();
  // The coefficients are no longer than the largest slot. A cell's bound is that of one coefficient.
  std::vector<double> lengths(has_cells ? 1 : column.size());
  for (std::size_t index = 0; index < column.size(); ++index) {
    const double scale = abs(column[index].scale).to_double();
    Deviation& deviation = column[index].deviation;
    deviation.random += zeros / scale;
    double& length = lengths[has_cells ? 0 : index];
    length = std::hypot(length, deviation.noise() * scale);
  }
  std::vector<rlwe::Flood> result;
  result.reserve(lengths.size());
  for (const double length : lengths) result.push_back(rlwe::Flood::hiding(std::log2(length)));
  const double terms = static_cast<double>(floods * (has_cells ? 1 : context.dimension()));
  for (std::size_t index = 0; index < column.size(); ++index) {
    double& flood = column[index].deviation.flood;
    flood = std::min(kHopeless, flood + kFloodReach * std::sqrt(terms) *
                                            std::exp2(result[has_cells ? 0 : index].deviation_bits()) /
                                            abs(column[index].scale).to_double());
  }
  return result;
}

Deviation in_mean_of_slots(const Context& context, Deviation deviation) {
  deviation.flood /= std::sqrt(context.dimension());
  return deviation;
}

int flood(Values& values, double deviation) {
  ensure(deviation > 0 && std::isfinite(deviation), "noise has a size");
  // The sampler's values are only ever scaled down, so they leave no gaps for the low bits to show through.
  const double ratio = std::ldexp(deviation, kFractionBits) / ring::flooding_sigma();
  const int shift = std::max(0, std::ilogb(ratio) + 1);
  const auto factor = static_cast<Fixed>(std::ceil(std::ldexp(ratio, kFactorBits - shift)));
  const SecretVector<DoubleWord> noise = ring::sample_flooding(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<Fixed>(static_cast<SignedDoubleWord>(values[i]) >> std::min(shift, 127)) +
                times(noise[i], factor);
  return shift;
}

}  // namespace hetool::ckks
