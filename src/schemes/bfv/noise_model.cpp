#include "schemes/bfv/noise_model.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace hetool::bfv {
namespace {

double dimension_of(const Setting& setting) { return static_cast<double>(setting.shape().dimension); }

double error_variance(const Setting& setting) {
  return static_cast<double>(setting.shape().error_terms) * setting.sigma() * setting.sigma();
}

}  // namespace

NoiseModel::NoiseModel(const Setting& setting)
    : setting_(&setting),
      spectrum_(setting.shape().dimension),
      error_(Noise::gaussian(error_variance(setting))),
      uniform_(Noise::gaussian(dimension_of(setting) / 12)),
      phase_(with_secret(dimension_of(setting) / 12, dimension_of(setting) / 12, 1)),
      square_phase_(with_secret(0, dimension_of(setting) / 12, 2)) {}

Noise NoiseModel::with_secret(double constant, double factor, int power) const {
  Noise::PerBand variances;
  for (std::size_t band = 0; band < variances.size(); ++band)
    variances[band] = constant + factor * std::pow(spectrum_.bands()[band].squared_bound, power);
  return Noise::gaussian(variances);
}

/// floor(Q / t) m misses Q m / t by up to (t - 1)^2 / t in each coefficient. The data is not random, so this
/// is the worst case.
Noise NoiseModel::encoding(std::size_t level) const {
  const auto t = static_cast<double>(setting_->plain_modulus());
  return Noise::bounded(std::log2(dimension_of(*setting_) * (t - 1) * (t - 1) / t) - setting_->bits(level));
}

Estimate NoiseModel::fresh_from_public_key() const {
  const std::size_t level = setting_->top_level();
  const Noise blinder = Noise::gaussian(2 * dimension_of(*setting_) / 3);
  const Noise errors =
      with_secret(error_variance(*setting_), error_variance(*setting_), 1) + error_ * blinder;
  const Estimate zero{setting_->encryption_primes(),
                      errors.shifted(-setting_->bits(setting_->encryption_primes()))};
  return sum({&zero}, true, level);
}

Estimate NoiseModel::fresh_from_secret_key() const {
  const std::size_t level = setting_->top_level();
  return {level, error_.shifted(-setting_->bits(level)) + encoding(level)};
}

Estimate NoiseModel::sum(const std::vector<const Estimate*>& terms, bool with_plaintext,
                         std::size_t level) const {
  // Even an empty sum gets some noise, so that its level follows from a finite size.
  Noise total = with_plaintext || terms.empty() ? encoding(level) : Noise();
  std::set<std::size_t> levels{level};
  for (const Estimate* term : terms) {
    total = total + term->noise;
    levels.insert(term->level);
  }
  levels.erase(std::prev(levels.end()));
  for (const std::size_t dropped_to : levels) total = total + rounding(setting_->bits(dropped_to));
  return {level, total};
}

Estimate NoiseModel::mask(std::size_t level) const {
  return {level, error_.shifted(-setting_->bits(level)) + rounding(setting_->bits(level))};
}

Estimate NoiseModel::lift(const Estimate& value, const Estimate& mask, Side side,
                          const Tensor& tensor) const {
  Estimate lifted = sum({&value, &mask}, false, tensor.level);
  if (side == Side::right)
    lifted.noise = lifted.noise + rounding(setting_->bits(tensor.primes) - setting_->bits(tensor.level));
  return lifted;
}

Noise NoiseModel::key_switching(const Relinearisation& method) const {
  // Each digit is uniform below its modulus, and meets the errors of as many rows as it has primes.
  Noise digits;
  for (std::size_t first = 0; first < method.level; first += method.digit_primes) {
    const std::size_t last = std::min(first + method.digit_primes, method.level);
    digits = digits.hypot(Noise::bounded(setting_->bits(last) - setting_->bits(first) +
                                         std::log2(static_cast<double>(last - first)) / 2));
  }
  return (digits * uniform_ * error_).shifted(-setting_->bits(method.key_primes));
}

/// With phases A and B over the integers, the product's noise is t (A b + B a - a b). Given a and b, the
/// first two terms are independent Gaussians.
Estimate NoiseModel::multiply(const Estimate& left, const Estimate& right,
                              const ProductMethod& method) const {
  const Noise linear = phase_ * left.noise.hypot(right.noise);
  const Noise quadratic = right.noise.shifted(left.noise.tail_bits(spectrum_, 2 * kFailureBits));
  const Noise tensor =
      (linear + quadratic).shifted(std::log2(static_cast<double>(setting_->plain_modulus())));
  return {method.result_level, tensor + square_rounding(method.relinearisation.level) +
                                   key_switching(method.relinearisation) +
                                   rounding(setting_->bits(method.result_level))};
}

double NoiseModel::budget_bits(const Noise& noise) const {
  const double threshold = 0.5 / static_cast<double>(setting_->plain_modulus());
  return std::log2(threshold / setting_->shape().embedding_weight) - noise.tail_bits(spectrum_, kFailureBits);
}

}  // namespace hetool::bfv
