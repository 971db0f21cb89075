#pragma once

#include <cmath>
#include <map>
#include <numbers>
#include <vector>

#include "support/catch.h"

/// Each check fails for sound samples about once in a million seeds.
namespace hetool::test {

constexpr double kMostDeviations = 5;

/// Pearson's test, on both sides: too good a fit is a fault as well.
class Histogram {
 public:
  void observe(long bin) { ++bins_[bin].count; }
  void expect(long bin, double probability) { bins_[bin].probability += probability; }

  void check() const {
    double samples = 0;
    double mass = 0;
    for (const auto& [key, bin] : bins_) samples += bin.count, mass += bin.probability;
    REQUIRE(std::abs(mass - 1) < 1e-9);
    // Rare bins join their neighbours, but not one sample may be impossible.
    std::vector<Bin> joined(1);
    double impossible = 0;
    for (const auto& [key, bin] : bins_) {
      impossible += bin.probability == 0 ? bin.count : 0;
      const bool is_full = joined.back().probability * samples >= kLeastExpected;
      if (is_full && mass * samples >= kLeastExpected) joined.emplace_back();
      joined.back().count += bin.count;
      joined.back().probability += bin.probability;
      mass -= bin.probability;
    }
    CHECK(impossible == 0);
    REQUIRE(joined.size() > 1);
    double chi_squared = 0;
    for (const auto [count, probability] : joined)
      chi_squared += std::pow(count - samples * probability, 2) / (samples * probability);
    // Its cube root is nearly normal (Wilson and Hilferty 1931).
    const auto freedom = static_cast<double>(joined.size() - 1);
    const double variance = 2 / (9 * freedom);
    CAPTURE(chi_squared, freedom);
    CHECK(std::abs(std::cbrt(chi_squared / freedom) - 1 + variance) < kMostDeviations * std::sqrt(variance));
  }

 private:
  static constexpr double kLeastExpected = 20;
  struct Bin {
    double count = 0;
    double probability = 0;
  };
  std::map<long, Bin> bins_;
};

/// That `term(i)`, for i below `count`, are uncorrelated draws of this mean and variance.
template <typename Term>
void check_mean(std::size_t count, double mean, double variance, Term term) {
  double excess = 0;
  for (std::size_t i = 0; i < count; ++i) excess += term(i) - mean;
  CHECK(std::abs(excess) < kMostDeviations * std::sqrt(variance * static_cast<double>(count)));
}

/// The first four moments of a standard normal, and no correlation of values or of sizes at several lags.
inline void check_normal_moments(const std::vector<double>& x) {
  check_mean(x.size(), 0, 1, [&](std::size_t i) { return x[i]; });
  check_mean(x.size(), 1, 2, [&](std::size_t i) { return x[i] * x[i]; });
  check_mean(x.size(), 0, 15, [&](std::size_t i) { return x[i] * x[i] * x[i]; });
  check_mean(x.size(), 3, 96, [&](std::size_t i) { return x[i] * x[i] * x[i] * x[i]; });
  for (const std::size_t lag : {1, 2, 4, 8, 64}) {
    CAPTURE(lag);
    check_mean(x.size() - lag, 0, 1, [&](std::size_t i) { return x[i] * x[i + lag]; });
    check_mean(x.size() - lag, 0, 4,
               [&](std::size_t i) { return (x[i] * x[i] - 1) * (x[i + lag] * x[i + lag] - 1); });
  }
}

/// Those, and the standard normal's distribution in bins of an eighth.
inline void check_normal(const std::vector<double>& x) {
  check_normal_moments(x);
  const auto below = [](long bin) {
    return std::erfc(static_cast<double>(-bin) / 8 / std::numbers::sqrt2) / 2;
  };
  Histogram histogram;
  for (long bin = -64; bin < 64; ++bin) histogram.expect(bin, below(bin + 1) - below(bin));
  for (const double value : x) histogram.observe(std::lround(std::floor(8 * value)));
  histogram.check();
}

/// That `draw(i)`, for i below `count`, is uniform over the `bins` numbers from 0.
template <typename Draw>
void check_uniform(std::size_t count, long bins, Draw draw) {
  Histogram histogram;
  for (long bin = 0; bin < bins; ++bin) histogram.expect(bin, 1 / static_cast<double>(bins));
  for (std::size_t i = 0; i < count; ++i) histogram.observe(static_cast<long>(draw(i)));
  histogram.check();
}

}  // namespace hetool::test
