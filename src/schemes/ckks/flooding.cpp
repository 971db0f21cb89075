#include "schemes/ckks/flooding.h"

#include <algorithm>
#include <cmath>

#include "ring/samplers.h"

namespace hetool::ckks {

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
