#include "security/modern/embedding.h"

namespace hetool::security::modern {

double secret_deviation(const Problem& problem) {
  return std::sqrt(problem.secret.variance(problem.dimension, problem.sigma));
}

double normal_form_deviation(const Problem& problem) {
  return std::min(secret_deviation(problem), problem.sigma);
}

Embedding::Embedding(const Problem& problem, double deviation)
    : unknowns_(static_cast<Count>(problem.dimension)),
      ln_modulus_(problem.log2_modulus * kLn2 - std::log(problem.sigma)),
      // Stretching a coordinate past q gains nothing: the vectors of length q would be the short ones.
      unknown_deficit_(std::max(ln_modulus_ + std::log(deviation), 0.0)) {}

Embedding Embedding::without(Count count) const {
  Embedding smaller = *this;
  smaller.unknowns_ -= count;
  return smaller;
}

Embedding Embedding::with_target() const {
  Embedding larger = *this;
  larger.target_deficit_ = std::max(ln_modulus_, 0.0);
  return larger;
}

Profile Embedding::reduced(Count dimension, double ln_delta) const {
  return {dimension, ln_modulus_ - deficit() / real(dimension) - real(dimension - 1) * ln_delta, ln_delta};
}

Count Embedding::best_dimension(double ln_delta, Count floor) const {
  return std::max({floor, min_dimension(), round_up(std::sqrt(deficit() / ln_delta))});
}

std::optional<Count> Embedding::least_dimension(double ln_delta, Count floor, double ln_last) const {
  // The dimensions d that do are those between the roots of ln_delta d^2 - slack d + deficit.
  const double slack = ln_modulus_ + ln_delta - ln_last;
  const double discriminant = slack * slack - 4 * ln_delta * deficit();
  if (slack <= 0 || discriminant < 0) return std::nullopt;
  const double upper = (slack + std::sqrt(discriminant)) / (2 * ln_delta);
  const Count dimension = std::max({floor, min_dimension(), round_up(deficit() / (ln_delta * upper))});
  if (real(dimension) > upper) return std::nullopt;
  return dimension;
}

}  // namespace hetool::security::modern
