#include "schemes/ckks/noise_model.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "rlwe/cost.h"
#include "rlwe/encryption.h"
#include "rlwe/secret_spectrum.h"
#include "schemes/ckks/evaluator.h"

namespace hetool::ckks {
namespace {

constexpr double kFailureBits = 64;
/// The most that the transforms in fixed point lose of a coefficient, for values in [-1, 1].
constexpr double kTransformError = 0x1p-116;

double largest_secret(const ring::RingShape& shape, const CryptoParameters& crypto) {
  return std::sqrt(rlwe::SecretSpectrum(shape, crypto.secret, crypto.sigma).bands()[0].squared_bound);
}

}  // namespace

NoiseModel::NoiseModel(const Context& context)
    : context_(&context),
      dimension_(static_cast<double>(context.dimension())),
      reach_(std::sqrt(kFailureBits * std::numbers::ln2 + std::log(dimension_ / 2))),
      largest_secret_(largest_secret(context.shape(), context.crypto())),
      error_(reach_ * context.crypto().sigma * std::sqrt(dimension_)),
      rounding_(reach_ * std::sqrt(dimension_ / 12) * std::hypot(1, largest_secret_)) {}

double NoiseModel::encoding(double scale) const {
  return dimension_ * (0.6 + kTransformError * std::abs(scale));
}

double NoiseModel::fresh_from_secret_key() const {
  return error_ + encoding(context_->usual_scale().get_d());
}

double NoiseModel::fresh_from_public_key() const {
  const CryptoParameters& crypto = context_->crypto();
  const Basis& special = context_->special();
  const double blinder =
      reach_ *
      std::sqrt(dimension_ * rlwe::blinder_for(crypto.secret).variance(context_->dimension(), crypto.sigma));
  const double errors = error_ * (blinder * std::sqrt(crypto.secret.draws) + std::hypot(1, largest_secret_));
  return encoding(context_->usual_scale().get_d()) +
         (special.empty() ? errors : errors / static_cast<double>(special[0].value) + rounding_);
}

double NoiseModel::key_switching(const KeySwitch& method) const {
  const double special_bits = context_->special().prefix(method.special).log2();
  double sizes = 0;
  for (const Basis& digit : context_->digits(method))
    sizes = std::hypot(sizes, std::exp2(std::min(digit.log2() - special_bits, 900.0)));
  // A joint key for products has s e0 + u e1 + e2, where the bound on s holds for u as well. It bounds all
  // other rows too.
  if (const std::size_t draws = context_->crypto().secret.draws; draws > 1)
    sizes *= std::sqrt(draws) * (2 * largest_secret_ + 2);
  return reach_ * std::sqrt(dimension_ / 12 * static_cast<double>(method.digit_rows)) * error_ * sizes;
}

/// Each slot of a result is a sum of n slots of a rotation's noise, each at most kMostPackedSums times.
double NoiseModel::averaging_gain() const {
  return std::sqrt(dimension_) * kMostPackedSums * (2 * kMostPackedSums + std::log2(dimension_));
}

/// A coefficient has 1 / n of a slot's variance, and being real needs root 2 times the reach. The later
/// stages multiply one coefficient of each rotation's noise by n / 2, n / 4, and so on.
double NoiseModel::packing_gain() const { return std::sqrt(2 * dimension_); }

KeySwitch NoiseModel::choose_switch(std::size_t level, double allowed) const {
  const std::size_t most_special = context_->special().size();
  const std::size_t rows = divide_rounding_up(level, context_->keys().key_row_primes);
  KeySwitch best{level, 1, most_special};
  double least_cost = std::numeric_limits<double>::infinity();
  for (std::size_t special = 1, digit_rows = 1; special <= most_special; ++special) {
    if (key_switching({level, digit_rows, special}) > allowed) continue;
    while (digit_rows < rows && key_switching({level, digit_rows + 1, special}) <= allowed) ++digit_rows;
    const KeySwitch method{level, digit_rows, special};
    const double cost = switch_cost(*context_, method);
    if (cost >= least_cost) continue;
    best = method;
    least_cost = cost;
  }
  return best;
}

double switch_cost(const Context& context, const KeySwitch& method) {
  const std::size_t primes = method.level + method.special;
  double total = 2 * (static_cast<double>(primes) + rlwe::cost::conversion(method.special, method.level));
  for (const Basis& digit : context.digits(method)) total += rlwe::cost::digit(digit.size(), primes);
  return total;
}

}  // namespace hetool::ckks
