#include "security/bkz2/noise_bounds.h"

#include <cmath>

#include "base/error.h"

namespace hetool::security::bkz2 {
namespace {

constexpr double kErrorBoundInSigmas = 6;

/// `words` is the paper's l, the length of q in words. q mod t is at its worst, t - 1.
double log2_modulus_for(const Computation& computation, double words) {
  const auto delta = static_cast<double>(computation.dimension);
  const auto t = static_cast<double>(computation.plain_modulus);
  const double error = kErrorBoundInSigmas * computation.sigma;
  const double key = computation.secret.kind == SecretDistribution::Kind::gaussian ? error : 1;
  const double relinearisation = words * std::exp2(static_cast<double>(computation.word_bits)) * error;
  const bool is_fv = computation.scheme == Computation::Scheme::fv;
  // The paper's V, C1 and C2: after L levels the noise is below C1^L V + L C1^(L-1) C2.
  const double fresh = is_fv ? error * (1 + 2 * delta * key) : delta * t * key * (2 * error + (t - 1) / 2);
  const double factor = delta * t * (4 + (is_fv ? delta * key : delta * t * key));
  const double addend = is_fv ? delta * delta * key * (key + t * t) + delta * relinearisation
                              : delta * delta * t * key * (t * (key + t) + relinearisation);
  const auto depth = static_cast<double>(computation.depth);
  const double log2_noise = depth * std::log2(factor) + std::log2(fresh + depth * addend / factor);
  // Decryption is right while the noise is below (floor(q / t) - r) / 2, where r = q mod t. So
  // q = t (2 noise + r) + r, with the noise taken out as a factor, since it may overflow.
  return log2_noise + std::log2(2 * t + (t + 1) * (t - 1) * std::exp2(-log2_noise));
}

}  // namespace

double min_log2_modulus(const Computation& computation) {
  ensure(computation.word_bits > 0 && computation.word_bits <= kMaxWordBits, "the word size is in range");
  // A longer q has more words, which add noise. That grows only as their logarithm, so this soon settles.
  for (double words = 1;;) {
    const double log2_modulus = log2_modulus_for(computation, words);
    const double needed = std::floor(log2_modulus / static_cast<double>(computation.word_bits)) + 1;
    if (!(needed > words)) return log2_modulus;
    words = needed;
  }
}

}  // namespace hetool::security::bkz2
