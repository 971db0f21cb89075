#pragma once

#include "security/modern/attacks.h"
#include "security/modern/embedding.h"
#include "security/modern/guessing.h"
#include "security/modern/reduction.h"

namespace hetool::security::modern {

/// One way to run a primal hybrid.
struct HybridRun {
  double bits = kNever;
  /// The cost of one trial.
  double trial_bits = kNever;
  /// Whole numbers of trials cut terraces into `bits`, on which a descent would stop. This has none, and
  /// agrees with it once trials are many.
  double smooth_bits = kNever;
  Count block_size = 0;
  Count guessed_coordinates = 0;
  /// The most nonzero values that a guess holds.
  Count guessed_weight = 0;
  Count lattice_dimension = 0;
  Count decoding_dimension = 0;
};

/// Prices the runs that `primal_hybrid` searches among.
class HybridCost {
 public:
  HybridCost(const Problem& problem, CostModel model, GuessSearch search);

  [[nodiscard]] const SmallSecret& secret() const { return secret_; }
  /// The guess must be one that `SmallSecret::guesses` allows.
  [[nodiscard]] HybridRun run(const Bkz& bkz, Count guessed_coordinates, Count guessed_weight) const;

 private:
  Embedding lattice_;
  SmallSecret secret_;
  CostModel model_;
  bool meets_in_the_middle_;
};

}  // namespace hetool::security::modern
