#pragma once

#include <optional>

#include "security/modern/log_math.h"
#include "security/problem.h"

/// The lattice of the primal attacks, and its shape once reduced. Lengths are in units of the errors'
/// standard deviation.
namespace hetool::security::modern {

/// The standard deviation of a coefficient of the secret as it was drawn.
[[nodiscard]] double secret_deviation(const Problem& problem);

/// The same after the attacker has traded a secret that is wider than the errors for one drawn like them
/// (Applebaum, Cash, Peikert and Sahai 2009).
[[nodiscard]] double normal_form_deviation(const Problem& problem);

/// Gram-Schmidt lengths that fall geometrically (Schnorr 2003).
struct Profile {
  Count dimension = 0;
  /// ln of the last and shortest length.
  double ln_last = 0;
  /// ln of the root Hermite factor; neighbours differ by twice this.
  double ln_delta = 0;
};

/// The q-ary lattice with a coordinate for each unknown of the secret and one for each sample. The secret's
/// are stretched to the errors' width (Bai and Galbraith 2014).
class Embedding {
 public:
  /// `deviation` is the secret's.
  Embedding(const Problem& problem, double deviation);

  /// With `count` coefficients of the secret guessed.
  [[nodiscard]] Embedding without(Count count) const;
  /// With Kannan's extra coordinate, which turns the errors into a short vector of the lattice.
  [[nodiscard]] Embedding with_target() const;

  /// The dimension with one sample.
  [[nodiscard]] Count min_dimension() const { return unknowns_ + 1; }
  [[nodiscard]] Profile reduced(Count dimension, double ln_delta) const;

  /// The dimension, at least `floor`, in which the last Gram-Schmidt vector is longest.
  [[nodiscard]] Count best_dimension(double ln_delta, Count floor) const;
  /// The least dimension, at least `floor`, in which its ln is at least `ln_last`.
  [[nodiscard]] std::optional<Count> least_dimension(double ln_delta, Count floor, double ln_last) const;

 private:
  /// ln of q^dimension over the volume.
  [[nodiscard]] double deficit() const { return real(unknowns_) * unknown_deficit_ + target_deficit_; }

  Count unknowns_;
  double ln_modulus_;
  double unknown_deficit_;
  double target_deficit_ = 0;
};

}  // namespace hetool::security::modern
