#include "rlwe/noise.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace hetool::rlwe {
namespace {

constexpr std::size_t kOrderCount = Noise::kOrders.size();

/// A complex Gaussian of variance 1 has E |z|^2k = k!.
const std::array<double, kOrderCount>& gaussian_norms() {
  static const auto norms = [] {
    std::array<double, kOrderCount> values{};
    for (std::size_t i = 0; i < kOrderCount; ++i)
      values[i] = std::pow(std::tgamma(Noise::kOrders[i] + 1), 0.5 / Noise::kOrders[i]);
    return values;
  }();
  return norms;
}

/// For the exponent of a normal double. Planning spends much of its time here, and ldexp is slow.
double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<Word>(1023 + exponent) << 52); }

/// Higher orders may overflow, but every bound falls back on the first. Only a forged file spreads it so far.
bool first_order_overflows(const std::array<double, Noise::kEntries>& norms) {
  for (std::size_t band = 0; band < kSpectrumBands; ++band)
    if (!(norms[band * kOrderCount] < 0x1p200 * std::max(norms[0], 1.0))) return true;
  return false;
}

}  // namespace

void Noise::normalise() {
  if (first_order_overflows(norms_)) {
    norms_.fill(1);
    exponent_ = -kZeroExponent;
  }
  int shift = 0;
  if (std::frexp(norms_[0], &shift) == 0) {
    *this = {};
    return;
  }
  const double scale = power_of_two(-shift);
  for (double& norm : norms_) norm *= scale;
  // Past the threshold, noise squares with each product; its exponent must not overflow.
  exponent_ = std::min(exponent_ + shift, -kZeroExponent / 2);
}

Noise Noise::bounded(double bits) {
  Noise one;
  one.norms_.fill(1);
  one.exponent_ = 0;
  return one.shifted(bits);
}

Noise Noise::bounded(const PerBand& sizes) {
  Noise noise;
  noise.exponent_ = 0;
  for (std::size_t i = 0; i < kEntries; ++i) noise.norms_[i] = sizes[i / kOrderCount];
  noise.normalise();
  return noise;
}

Noise Noise::gaussian(const PerBand& variances) {
  Noise noise;
  noise.exponent_ = 0;
  for (std::size_t i = 0; i < kEntries; ++i)
    noise.norms_[i] = std::sqrt(variances[i / kOrderCount]) * gaussian_norms()[i % kOrderCount];
  noise.normalise();
  return noise;
}

Noise Noise::gaussian(double variance) {
  PerBand variances;
  variances.fill(variance);
  return gaussian(variances);
}

template <typename Operation>
Noise Noise::combined(const Noise& other, Operation operation) const {
  Noise result;
  result.exponent_ = std::max(exponent_, other.exponent_);
  // Clamping can only overstate the smaller noise, and keeps its square clear of denormal numbers.
  const double own_scale = power_of_two(std::max(exponent_ - result.exponent_, -400));
  const double other_scale = power_of_two(std::max(other.exponent_ - result.exponent_, -400));
  for (std::size_t i = 0; i < kEntries; ++i)
    result.norms_[i] = operation(norms_[i] * own_scale, other.norms_[i] * other_scale);
  result.normalise();
  return result;
}

Noise Noise::operator+(const Noise& other) const {
  return combined(other, [](double a, double b) { return a + b; });
}

Noise Noise::hypot(const Noise& other) const {
  return combined(other, [](double a, double b) { return std::sqrt(a * a + b * b); });
}

Noise Noise::max(const Noise& other) const {
  return combined(other, [](double a, double b) { return std::max(a, b); });
}

Noise Noise::operator*(const Noise& other) const {
  Noise result;
  result.exponent_ = exponent_ + other.exponent_;
  for (std::size_t i = 0; i < kEntries; ++i) result.norms_[i] = norms_[i] * other.norms_[i];
  result.normalise();
  return result;
}

Noise Noise::shifted(double bits) const {
  Noise result = *this;
  const double whole = std::floor(bits);
  const double scale = std::exp2(bits - whole);
  for (double& norm : result.norms_) norm *= scale;
  result.exponent_ += static_cast<int>(whole);
  result.normalise();
  return result;
}

Noise Noise::summed(const SecretSpectrum& spectrum, std::size_t count) const {
  Noise result;
  result.exponent_ = exponent_;
  for (std::size_t band = 0; band < kSpectrumBands; ++band) {
    const std::size_t taken = std::min(count, spectrum.bands()[band].embeddings);
    count -= taken;
    for (std::size_t i = 0; i < kEntries; ++i)
      result.norms_[i] += static_cast<double>(taken) * norms_[band * kOrderCount + i % kOrderCount];
  }
  result.normalise();
  return result;
}

Noise Noise::ceiling(const SecretSpectrum& spectrum, double failure_bits) const {
  std::size_t embeddings = 0;
  for (const SecretSpectrum::Band& band : spectrum.bands()) embeddings += band.embeddings;
  PerBand sizes;
  sizes.fill(std::numeric_limits<double>::infinity());
  for (std::size_t order = 0; order < kOrderCount; ++order) {
    const double markov = std::exp2((failure_bits + std::log2(embeddings)) / (2 * kOrders[order]));
    for (std::size_t band = 0; band < kSpectrumBands; ++band)
      sizes[band] = std::fmin(sizes[band], markov * norms_[band * kOrderCount + order]);
  }
  return bounded(sizes).shifted(exponent_);
}

double Noise::size_bits() const {
  return norms_[1] == 0 ? kZeroExponent : std::fmin(std::log2(norms_[1]) + exponent_, -kZeroExponent);
}

double Noise::tail_bits(const SecretSpectrum& spectrum, double failure_bits) const {
  double best = std::numeric_limits<double>::infinity();
  for (std::size_t order = 0; order < kOrderCount; ++order) {
    double total = 0;
    for (std::size_t band = 0; band < kSpectrumBands; ++band)
      total += static_cast<double>(spectrum.bands()[band].embeddings) * norms_[band * kOrderCount + order];
    // A high order may overflow in a circuit that is far too deep; the first never does.
    best = std::fmin(best, std::log2(total) + failure_bits / (2 * kOrders[order]));
  }
  return std::max<double>(best + exponent_, kZeroExponent);
}

double Noise::root_mean_square_bits(const SecretSpectrum& spectrum, double failure_bits) const {
  const Noise most = ceiling(spectrum, failure_bits);
  double squares = 0;
  double count = 0;
  for (std::size_t band = 0; band < kSpectrumBands; ++band) {
    const auto embeddings = static_cast<double>(spectrum.bands()[band].embeddings);
    squares += embeddings * std::pow(most.norms_[band * kOrderCount], 2);
    count += embeddings;
  }
  return std::log2(squares / count) / 2 + most.exponent_;
}

std::vector<double> Noise::to_logarithms() const {
  std::vector<double> logarithms;
  logarithms.reserve(kEntries);
  for (const double norm : norms_) logarithms.push_back(std::ceil(64 * (std::log2(norm) + exponent_)) / 64);
  return logarithms;
}

std::optional<Noise> Noise::from_logarithms(const std::vector<double>& logarithms) {
  if (logarithms.size() != kEntries || !(std::abs(logarithms[0]) <= -kZeroExponent)) return std::nullopt;
  Noise noise;
  noise.exponent_ = static_cast<int>(logarithms[0]);
  for (std::size_t i = 0; i < kEntries; ++i) {
    if (std::isnan(logarithms[i])) return std::nullopt;
    noise.norms_[i] = std::exp2(std::max(logarithms[i] - noise.exponent_, -300.0));
  }
  if (first_order_overflows(noise.norms_)) noise.normalise();
  return noise;
}

}  // namespace hetool::rlwe
