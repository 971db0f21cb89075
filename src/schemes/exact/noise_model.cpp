#include "schemes/exact/noise_model.h"

#include <algorithm>
#include <cmath>

#include "ring/catalogue.h"
#include "schemes/exact/variants.h"

namespace hetool::exact {
namespace {

double error_variance(const Context& context) {
  return context.shape().error_spread() * context.sigma() * context.sigma();
}

}  // namespace

double least_product_bits(const Constants& constants) {
  const rlwe::SecretSpectrum spectrum(constants.shape, constants.secret, constants.sigma);
  const double variance = constants.shape.spread() / 12 * spectrum.bands()[0].squared_bound;
  return std::log2(static_cast<double>(*std::ranges::max_element(constants.plain_moduli))) +
         std::log2(variance) / 2;
}

double least_digit_bits(const Constants& constants) {
  constexpr double kSpareBits = 4;
  const rlwe::SecretSpectrum spectrum(constants.shape, constants.secret, constants.sigma);
  const Noise rounding =
      Noise::gaussian(constants.shape.spread() / 12 * (1 + spectrum.bands()[0].squared_bound));
  return kSpareBits + rounding.tail_bits(spectrum, kFailureBits) +
         std::log2(2 * static_cast<double>(std::ranges::max(constants.plain_moduli)) *
                   constants.shape.embedding_weight);
}

NoiseModel::NoiseModel(const Context& context)
    : context_(&context),
      rules_(&rules_of(context)),
      spectrum_(context.shape(), context.secret(), context.sigma()),
      montgomery_bits_(context.is_in_montgomery_form() ? std::log2(ring::montgomery_gain(context.shape()))
                                                       : 0),
      error_(Noise::gaussian(static_cast<double>(context.secret().draws) * error_variance(context))) {
  const bool is_ntru = context.variant() == Variant::yashe;
  for (std::size_t band = 0; band < secret_bounds_.size(); ++band) {
    const double bound = std::sqrt(spectrum_.bands()[band].squared_bound);
    secret_bounds_[band] = is_ntru ? static_cast<double>(context.largest_plain_modulus()) * bound + 1 : bound;
  }
  // f e + t g s.
  if (is_ntru) error_ = error_ * (secret_size() + blinder().shifted(context.plain_bits()));
  const double uniform = context.shape().spread() / 12;
  digit_error_ = Noise::gaussian(uniform) * error_;
  // A joint key for products has s e0 + u e1 + e2, where u is the sum of the parties' blinders. It bounds all
  // other rows too.
  if (context.secret().draws > 1) {
    const double variance =
        static_cast<double>(context.secret().draws) * context.shape().spread() *
        rlwe::blinder_for(context.secret()).variance(context.shape().dimension, context.sigma());
    digit_error_ = digit_error_ * (secret_size() + Noise::gaussian(variance) + Noise::bounded(1.0));
  }
  phase_ = with_secret(is_ntru ? 0 : uniform, uniform, 1);
  square_phase_ = with_secret(0, uniform, 2);
}

Noise NoiseModel::with_secret(double constant, double factor, int power) const {
  Noise::PerBand variances;
  for (std::size_t band = 0; band < variances.size(); ++band)
    variances[band] = constant + factor * std::pow(secret_bounds_[band], 2 * power);
  return Noise::gaussian(variances);
}

Noise NoiseModel::blinder() const {
  return Noise::gaussian(
      context_->shape().spread() *
      rlwe::blinder_for(context_->secret()).variance(context_->shape().dimension, context_->sigma()));
}

/// Rounding Q m / t misses by just over a half in each coefficient. The data is not random, so this is the
/// worst case.
Noise NoiseModel::encoding(std::size_t level) const {
  const Noise error =
      Noise::bounded(std::log2(0.501 * context_->shape().largest_embedding()) - context_->bits(level));
  return context_->variant() == Variant::yashe ? error * secret_size() : error;
}

Noise NoiseModel::encryption_errors() const {
  return context_->variant() == Variant::yashe
             ? error_
             : with_secret(error_variance(*context_), error_variance(*context_), 1) + error_ * blinder();
}

Estimate NoiseModel::fresh_from_public_key() const {
  const Estimate zero{context_->encryption_primes(),
                      encryption_errors().shifted(-context_->bits(context_->encryption_primes()))};
  return sum({{&zero}}, true, context_->top_level());
}

Estimate NoiseModel::fresh_from_secret_key() const {
  if (context_->variant() == Variant::yashe) return fresh_from_public_key();
  const std::size_t level = context_->top_level();
  return {level, error_.shifted(-context_->bits(level)) + encoding(level)};
}

double NoiseModel::weight_bits(const mpz_class& weight) const {
  const double half = std::floor(static_cast<double>(context_->largest_plain_modulus()) / 2);
  return std::log2(std::clamp(std::abs(weight.get_d()), 1.0, half));
}

Estimate NoiseModel::sum(const std::vector<Term>& terms, bool with_plaintext, std::size_t level) const {
  // Even an empty sum gets some noise, so that its level follows from a finite size.
  Noise total = with_plaintext || terms.empty() ? encoding(level) : Noise();
  std::vector<std::size_t> levels{level};
  for (const auto& [estimate, weight] : terms) {
    total = total + (weight == 0 ? estimate->noise : estimate->noise.shifted(weight));
    if (std::ranges::count(levels, estimate->level) == 0) levels.push_back(estimate->level);
  }
  levels.erase(std::ranges::max_element(levels));
  for (const std::size_t dropped_to : levels) total = total + rounding(context_->bits(dropped_to));
  return {level, total};
}

Estimate NoiseModel::mask(std::size_t level) const {
  if (level == context_->key_primes()) return {level, error_.shifted(kTopMaskBits - context_->bits(level))};
  return {level, error_.shifted(-context_->bits(level)) + rounding(context_->bits(level))};
}

Estimate NoiseModel::lift(const Estimate& value, Side side, const Tensor& tensor) const {
  return rules_->lift(*this, value, side, tensor);
}

Noise NoiseModel::key_switching(const KeySwitch& method) const {
  if (method.word_bits > 0 || context_->has_digits()) {
    const Basis& chain = context_->chain();
    const double digit_bits = method.word_bits > 0 ? static_cast<double>(method.word_bits)
                              : method.digit_primes == chain.size()
                                  ? chain.log2()
                                  : std::log2(std::ranges::max(chain.values()));
    return digit_error_.shifted(digit_bits + std::log2(context_->digit_count(method)) / 2 -
                                context_->bits(method.key_primes));
  }
  // Each digit is uniform below its modulus, and meets the errors of all its rows.
  const std::vector<std::size_t> ends = context_->digit_ends(method.level, method.digit_primes);
  double largest_bits = 0;
  for (std::size_t digit = 0, start = 0; digit < ends.size(); start = ends[digit++])
    largest_bits = std::max(largest_bits, context_->bits(ends[digit]) - context_->bits(start));

  double squares = 0;
  auto row = context_->row_ends().begin();
  for (std::size_t digit = 0, start = 0; digit < ends.size(); start = ends[digit++]) {
    const double square = std::exp2(2 * (context_->bits(ends[digit]) - context_->bits(start) - largest_bits));
    do squares += square;
    while (*row++ != ends[digit]);
  }
  return digit_error_.shifted(largest_bits + std::log2(squares) / 2 - context_->bits(method.key_primes));
}

Noise NoiseModel::relinearising(const ProductMethod& method) const {
  const bool rounds_twice = !method.relinearisation.joins && context_->parts() == 2;
  return square_rounding(method.relinearisation.level) + key_switching(method.relinearisation) +
         rounding(context_->bits(method.result_level) - (rounds_twice ? 1 : 0));
}

Estimate NoiseModel::multiply(const std::vector<const Estimate*>& factors,
                              const ProductMethod& method) const {
  Noise total = relinearising(method);
  for (std::size_t left = 0; left < factors.size(); left += 2)
    total = rules_->tensor(*this, factors[left]->noise, factors[left + 1]->noise, method.tensor) + total;
  return {method.result_level, total};
}

/// The plaintext is public data and not random, so its embeddings get their worst case.
Estimate NoiseModel::multiply_plain(const Estimate& value, std::size_t level) const {
  const double largest =
      context_->shape().largest_embedding() * static_cast<double>(context_->largest_plain_modulus()) / 2;
  return {level, sum({{&value}}, false, level).noise.shifted(std::log2(largest) + montgomery_bits_)};
}

Estimate NoiseModel::accumulate(const Estimate& value, std::size_t count, std::size_t level) const {
  return {level, sum({{&value}}, false, level).noise.shifted(std::log2(count))};
}

Estimate NoiseModel::sum_slots(const Estimate& value, const KeySwitch& method) const {
  // What a stage adds is summed by the stages after it.
  Noise total;
  std::size_t images = 1;
  for (std::size_t stage = context_->rotations().size(); stage-- > 0;) {
    const std::size_t order = context_->rotations()[stage].order;
    total = total + rotation(method).summed(spectrum_, images).shifted(std::log2(order - 1));
    images *= order;
  }
  const Noise entering = sum({{&value}}, false, std::min(value.level, method.level)).noise;
  return {method.level, total + entering.summed(spectrum_, images)};
}

Estimate NoiseModel::sum_slots(std::span<const Estimate* const> values, const KeySwitch& method) const {
  Estimate noisiest = *values[0];
  for (const Estimate* value : values.subspan(1))
    noisiest = {std::max(noisiest.level, value->level), noisiest.noise.max(value->noise)};
  return {method.level, sum_slots(noisiest, method).noise.shifted(std::log2(values.size()))};
}

Noise NoiseModel::key_switching(const Hoisting& method) const {
  const std::size_t digit_primes = method.digit_rows * context_->row_primes();
  // Each digit is uniform below its modulus, and meets the errors of all its rows.
  Noise total;
  for (std::size_t start = 0; start < method.level; start += digit_primes) {
    const std::size_t end = std::min(start + digit_primes, method.level);
    const std::size_t rows = divide_rounding_up(end - start, context_->row_primes());
    total =
        total.hypot(digit_error_.shifted(context_->bits(end) - context_->bits(start) + std::log2(rows) / 2));
  }
  const std::size_t first = context_->first_spare(method.level);
  return total.shifted(context_->bits(first) - context_->bits(first + method.spare_primes) -
                       context_->bits(method.level));
}

Estimate NoiseModel::rotate(const Estimate& value, const Hoisting& method, std::size_t count) const {
  // An automorphism may move the largest embedding of the noise into any band.
  const Noise moved = sum({{&value}}, false, method.level).noise.summed(spectrum_, 1);
  return {method.level,
          (moved + key_switching(method)).shifted(std::log2(count)) + rounding(context_->bits(method.level))};
}

double NoiseModel::least_product_bits() const {
  return exact::least_product_bits({.shape = context_->shape(),
                                    .plain_moduli = {context_->largest_plain_modulus()},
                                    .secret = context_->secret(),
                                    .sigma = context_->sigma()});
}

NoiseModel::Flooded NoiseModel::flooded(const Estimate& value, std::size_t floods) const {
  const ring::RingShape& shape = context_->shape();
  const double bits = context_->bits(value.level);
  Noise noise = value.noise;
  if (context_->secret().draws == 1) {
    const double dropped =
        context_->bits(context_->encryption_primes()) - context_->bits(context_->top_level());
    noise =
        noise + (encryption_errors().shifted(-bits - dropped) + rounding(bits)).shifted(std::log2(floods));
  }
  // Each coefficient is within the bound. In a normal basis, an embedding of size 1 has coefficients whose
  // squares add up to the weight at most.
  const double tail_bits = noise.tail_bits(spectrum_, kFailureBits);
  double length =
      tail_bits + std::log2(shape.has_normal_basis() ? std::sqrt(shape.embedding_weight)
                                                     : shape.embedding_weight * std::sqrt(shape.dimension));
  if (shape.is_power_of_two())
    length = std::fmin(length, noise.root_mean_square_bits(spectrum_, kFailureBits));
  const rlwe::Flood flood = rlwe::Flood::hiding(length + bits);
  const Noise added =
      Noise::gaussian(shape.spread() * static_cast<double>(floods)).shifted(flood.deviation_bits() - bits);
  const Noise total = (noise + added).as_stored();
  // No coefficient of a ciphertext's floods is beyond so many deviations, but with probability 2^-69.
  constexpr double kReach = 11;
  const double coefficient_bits =
      flood.deviation_bits() - bits +
      std::log2(kReach * std::sqrt(floods) +
                shape.embedding_weight * std::exp2(tail_bits + bits - flood.deviation_bits()));
  const double margin =
      total.tail_bits(spectrum_, kFailureBits) + std::log2(shape.embedding_weight) - coefficient_bits;
  return {flood,
          {value.level, total, std::fmin(std::floor(64 * std::fmax(margin, 0)) / 64, kMostFloodMarginBits)}};
}

double NoiseModel::headroom_bits(std::size_t floods) const {
  // The noise of many products lies in the first band, which makes it the longest for its bound.
  Noise::PerBand peaked{1};
  const double bits = context_->bits(context_->top_level());
  const Estimate value{context_->top_level(), Noise::gaussian(peaked).shifted(kFailureBits - bits)};
  return budget_bits(value.noise) - budget_bits(flooded(value, floods).estimate.noise) + 1;
}

double NoiseModel::budget_bits(const Noise& noise) const {
  const double threshold = 0.5 / static_cast<double>(context_->largest_plain_modulus());
  return std::log2(threshold / context_->shape().embedding_weight) - noise.tail_bits(spectrum_, kFailureBits);
}

double NoiseModel::visible_budget_bits(const Noise& noise) const {
  return budget_bits(context_->has_digits() ? noise + rounding(context_->bits(1)) : noise);
}

}  // namespace hetool::exact
