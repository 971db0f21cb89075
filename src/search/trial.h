#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "params/parameters.h"
#include "schedule/forecast.h"
#include "search/request.h"

namespace hetool::search {

/// Parameters that have been planned for a workload.
struct Choice {
  Parameters parameters;
  /// The result that has the least room left, and the bits of noise that it could still take.
  StoredColumn weakest;
  double budget_bits = 0;
  /// How much less would do; negative if these parameters are too small.
  double surplus_bits = 0;
  /// For each circuit.
  std::vector<schedule::Forecast> forecasts;
  /// What the user has to know of them.
  std::vector<std::string> warnings;

  /// The cost of all the circuits. It compares choices, and is the same on every machine.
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
  /// The depth of the circuits, in the way that was tried.
  std::size_t depth = 0;
  /// log2 of the keys' modulus: the least that it needs, and the most that is secure.
  double needed_bits = 0;
  double limit_bits = 0;
  /// If it works.
  std::optional<Choice> choice;
  std::string scheme;

  /// For parameters that were given, and not searched for.
  [[nodiscard]] static Trial of(const Parameters& parameters);
  /// These say how a blank trial ends.
  [[nodiscard]] Trial lost(Verdict reason, double bits = 0) const;
  [[nodiscard]] Trial won(Choice found) const;
  /// Its loss, if its ring cannot serve the request with any moduli.
  [[nodiscard]] std::optional<Trial> ruled_out(const Request& request) const;
};

constexpr double kWorthwhileSpeedUp = 1.02;

/// The position of the fastest trial that works. A later one, being larger, has to earn its size.
[[nodiscard]] std::optional<std::size_t> find_fastest(const std::vector<Trial>& trials);

/// Why a trial does not work, as a phrase.
[[nodiscard]] std::string describe_failure(const Trial& trial, const Request& request);

/// The largest log2 of the keys' modulus at which a ring has the security that is asked for. Under the modern
/// model it also keeps within the published guidelines.
[[nodiscard]] double secure_log2_modulus(const Request& request, std::size_t dimension);

/// An estimate moves in steps, so it may dip below that limit, and what is found has to be estimated again.
[[nodiscard]] bool is_secure(const Choice& choice, const Request& request);

/// The largest number below `failing` that works, by bisection.
[[nodiscard]] std::optional<std::size_t> largest_working(std::size_t failing,
                                                         const std::function<bool(std::size_t)>& works);

struct Outcome {
  /// Every set that was worth trying. Nothing is timed.
  std::vector<Trial> trials;
  /// Set if none works: the constraint that binds, and the nearest requests that do work.
  std::optional<Error> refusal;

  /// The fastest that is correct and secure. It throws the refusal if there is none.
  [[nodiscard]] const Choice& choice() const;
};

}  // namespace hetool::search
