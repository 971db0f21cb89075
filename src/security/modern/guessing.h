#pragma once

#include "security/modern/log_math.h"
#include "security/problem.h"

namespace hetool::security::modern {

/// Every way to fill some coordinates of the secret with few enough nonzero values.
struct Guesses {
  double log2_count = 0;
  /// That the secret's coordinates are among them.
  double ln_chance = 0;
};

/// A ternary, binary or sparse secret, taken to have exactly its expected number of nonzero coefficients.
class SmallSecret {
 public:
  explicit SmallSecret(const Problem& problem);

  [[nodiscard]] Count weight() const { return weight_; }
  /// The most coordinates that can hold as few as `max_weight` nonzero values.
  [[nodiscard]] Count max_coordinates(Count max_weight) const { return dimension_ - weight_ + max_weight; }

  /// Needs max_weight <= weight() and max_weight <= coordinates <= max_coordinates(max_weight).
  [[nodiscard]] Guesses guesses(Count coordinates, Count max_weight) const;

 private:
  Count dimension_;
  Count weight_;
  double nonzero_values_;
  double ln_supports_;
};

/// log2 of the number of likely secrets, of any distribution.
[[nodiscard]] double secret_entropy(const Problem& problem);

}  // namespace hetool::security::modern
