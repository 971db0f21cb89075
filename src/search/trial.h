#pragma once

#include "params/parameters.h"
#include "schedule/forecast.h"

namespace hetool::plan {

/// Parameters that have been planned for a workload.
struct Choice {
  Parameters parameters;
  /// For integers: the result that leaves the least budget, and that budget.
  exact::Estimate noisiest;
  double budget_bits = 0;
  /// How much less would do; negative if these parameters are too small.
  double surplus_bits = 0;
  /// For each circuit.
  std::vector<Forecast> forecasts;
  /// Under CKKS: the levels that the deepest result has left.
  std::size_t spare_levels = 0;

  /// Of all the circuits. It compares choices, and is the same on every machine.
  [[nodiscard]] double cost() const;
};

/// One candidate of a search, and how it fared.
struct Trial {
  enum class Verdict {
    works,
    too_few_slots,
    secret_too_heavy,
    insecure,
    too_many_primes,
    imprecise,
    too_shallow
  };

  Verdict verdict = Verdict::works;
  ring::RingShape shape;
  std::vector<Word> plain_moduli;
  std::size_t slots = 0;
  std::size_t special_primes = 0;
  /// Of the circuits, in the way that was tried.
  std::size_t depth = 0;
  /// log2 of the keys' modulus: the least that it needs, and the most that is secure.
  double needed_bits = 0;
  double limit_bits = 0;
  /// If it works.
  std::optional<Choice> choice;
  /// For integers.
  exact::Variant variant = exact::Variant::hps;
};

constexpr double kWorthwhileSpeedUp = 1.02;

/// The position of the fastest trial that works. A later one, being larger, has to earn its size.
[[nodiscard]] std::optional<std::size_t> find_fastest(const std::vector<Trial>& trials);

}  // namespace hetool::plan
