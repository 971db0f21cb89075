#include "search/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "params/validation.h"

namespace hetool::search {

double Choice::cost() const {
  double total = 0;
  for (const schedule::Forecast& forecast : forecasts) total += forecast.cost(parameters.shape());
  return total;
}

Trial Trial::of(const Parameters& parameters) {
  const CryptoParameters& crypto = parameters.crypto();
  return {.shape = parameters.shape(),
          .plain_moduli = crypto.plain_moduli,
          .slots = parameters.slots(),
          .special_primes = crypto.special_moduli.size(),
          .depth = crypto.depth,
          .scheme = crypto.scheme};
}

Trial Trial::lost(Verdict reason, double bits) const {
  Trial trial = *this;
  trial.verdict = reason;
  trial.needed_bits = bits;
  return trial;
}

Trial Trial::won(Choice found) const {
  Trial trial = *this;
  trial.needed_bits = trial.choice.emplace(std::move(found)).parameters.log2_key_modulus();
  return trial;
}

std::optional<Trial> Trial::ruled_out(const Request& request) const {
  if (slots < request.slots) return lost(Verdict::too_few_slots);
  if (request.secret.weight > max_secret_weight(shape.dimension)) return lost(Verdict::secret_too_heavy);
  return std::nullopt;
}

std::optional<std::size_t> find_fastest(const std::vector<Trial>& trials) {
  std::optional<std::size_t> fastest;
  double least_cost = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < trials.size(); ++index) {
    const std::optional<Choice>& choice = trials[index].choice;
    if (!choice || choice->cost() * kWorthwhileSpeedUp >= least_cost) continue;
    fastest = index;
    least_cost = choice->cost();
  }
  return fastest;
}

std::string describe_failure(const Trial& trial, const Request& request) {
  if (trial.verdict == Trial::Verdict::too_few_slots)
    return fmt::format("has {} slot{}, and --slots asks for {}", trial.slots, trial.slots == 1 ? "" : "s",
                       request.slots);
  if (trial.verdict == Trial::Verdict::secret_too_heavy)
    return fmt::format("takes a sparse secret of weight up to {}", max_secret_weight(trial.shape.dimension));
  if (trial.verdict == Trial::Verdict::imprecise) return "has no scale that is large enough";
  if (trial.verdict == Trial::Verdict::too_shallow) return fmt::format("has only {} levels", trial.depth);
  if (trial.verdict == Trial::Verdict::too_many_primes)
    return fmt::format("needs a modulus of over {:.0f} bits, and the limit is {} primes",
                       std::floor(trial.needed_bits), kMaxKeyPrimes);
  return fmt::format("needs a modulus of over {:.0f} bits, and {}-bit security allows {:.0f}",
                     std::floor(trial.needed_bits), request.security_bits, std::floor(trial.limit_bits));
}

double secure_log2_modulus(const Request& request, std::size_t dimension) {
  if (request.secret.weight > max_secret_weight(dimension)) return 0;
  const double estimated =
      security::max_log2_modulus({.dimension = dimension, .sigma = request.sigma, .secret = request.secret},
                                 request.security_bits, request.model);
  const std::optional<int> published =
      security::guideline_log2_modulus(dimension, request.secret, request.security_bits);
  return published && request.model.kind == security::Model::Kind::modern
             ? std::min<double>(estimated, *published)
             : estimated;
}

bool is_secure(const Choice& choice, const Request& request) {
  return security::security_bits(choice.parameters.problem(), request.model) >= request.security_bits;
}

std::optional<std::size_t> largest_working(std::size_t failing,
                                           const std::function<bool(std::size_t)>& works) {
  std::size_t untried = 0;
  while (untried < failing)
    if (const std::size_t middle = (untried + failing) / 2; works(middle))
      untried = middle + 1;
    else
      failing = middle;
  return untried > 0 ? std::optional(untried - 1) : std::nullopt;
}

const Choice& Outcome::choice() const {
  if (refusal) throw Error(*refusal);
  return trials[find_fastest(trials).value()].choice.value();
}

}  // namespace hetool::search
