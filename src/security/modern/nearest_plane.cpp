#include <array>

#include "security/modern/decoding.h"

namespace hetool::security::modern {
namespace {

/// Sums a function of ln(length) over a profile. The lengths are about 1% apart, so the sum is an integral,
/// and one table of the antiderivative serves every profile.
class ProfileSum {
 public:
  /// `term` must vanish for long vectors and be linear for short ones.
  explicit ProfileSum(double (*term)(double)) {
    for (std::size_t i = 0; i <= kCells; ++i) terms_[i] = term(position(i));
    for (std::size_t i = kCells; i-- > 0;)
      tails_[i] = tails_[i + 1] + kStep / 6 * (terms_[i] + 4 * term(position(i) + kStep / 2) + terms_[i + 1]);
  }

  double operator()(const Profile& profile) const {
    const double spacing = 2 * profile.ln_delta;
    const double start = profile.ln_last - spacing / 2;
    return (tail(start) - tail(start + spacing * real(profile.dimension))) / spacing;
  }

 private:
  static constexpr double kStart = -8;
  static constexpr double kStep = 1.0 / 32;
  static constexpr std::size_t kCells = 768;

  static double position(std::size_t index) { return kStart + kStep * static_cast<double>(index); }

  /// The integral from `from` upwards.
  [[nodiscard]] double tail(double from) const {
    if (from >= position(kCells)) return 0;
    if (from < kStart) {
      const double width = kStart - from;
      const double slope = (terms_[1] - terms_[0]) / kStep;
      return tails_[0] + width * (terms_[0] - slope * width / 2);
    }
    // Cubic Hermite interpolation: the terms are the tails' derivatives, negated.
    const std::size_t i = std::min(static_cast<std::size_t>((from - kStart) / kStep), kCells - 1);
    const double t = (from - position(i)) / kStep;
    const double s = 1 - t;
    return s * s * ((1 + 2 * t) * tails_[i] - t * kStep * terms_[i]) +
           t * t * ((1 + 2 * s) * tails_[i + 1] + s * kStep * terms_[i + 1]);
  }

  std::array<double, kCells + 1> terms_{};
  std::array<double, kCells + 1> tails_{};
};

/// ln of the chance that a normal coordinate is within half the length.
double ln_fits(double ln_length) { return std::log(std::erf(std::exp(ln_length) / std::sqrt(8.0))); }

/// A coordinate of a point on a sphere is not quite normal. This over the dimension corrects `ln_fits`.
double sphere_correction(double ln_length) {
  const double half = std::exp(ln_length) / 2;
  const double density = std::sqrt(2 / kPi) * std::exp(-half * half / 2);
  return density * half * (half * half - 3) / (4 * std::erf(half / std::sqrt(2.0)));
}

/// ln of the chance that a uniform point of an interval stays inside when a normal coordinate is added.
double ln_stays(double ln_length) {
  const double x = std::exp(ln_length) / std::sqrt(2.0);
  return std::log(std::erf(x) + std::expm1(-x * x) / (x * std::sqrt(kPi)));
}

}  // namespace

double ln_nearest_plane_chance(const Profile& profile) {
  static const ProfileSum fits(ln_fits);
  static const ProfileSum correction(sphere_correction);
  if (profile.dimension == 0) return 0;
  return std::min(fits(profile) + correction(profile) / real(profile.dimension), 0.0);
}

double ln_collision_chance(const Profile& profile) {
  static const ProfileSum stays(ln_stays);
  return std::min(stays(profile), 0.0);
}

}  // namespace hetool::security::modern
