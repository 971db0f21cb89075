#include "schemes/ckks/estimate.h"

#include <algorithm>

#include "schemes/ckks/noise_model.h"

namespace hetool::ckks {

Deviation Deviation::operator+(const Deviation& other) const {
  return {random + other.random, systematic + other.systematic, approximation + other.approximation,
          spill + other.spill};
}

Deviation Deviation::operator*(double factor) const {
  return {random * factor, systematic * factor, approximation * factor, spill * factor};
}

Deviation Deviation::max(const Deviation& other) const {
  return {std::max(random, other.random), std::max(systematic, other.systematic),
          std::max(approximation, other.approximation), std::max(spill, other.spill)};
}

Estimate fresh_estimate(const Context& context, bool from_secret_key) {
  const NoiseModel model(context);
  const double noise = from_secret_key ? model.fresh_from_secret_key() : model.fresh_from_public_key();
  return {
      context.top_level(), Real(context.usual_scale()), {.random = noise / context.usual_scale().get_d()}};
}

}  // namespace hetool::ckks
