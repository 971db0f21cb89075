#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "drivers/exact/search/search_space.h"
#include "rns/primes.h"
#include "search/primes.h"

namespace hetool::exact {
namespace {

using Verdict = search::Trial::Verdict;
using Remedies = std::vector<std::string>;

bool works_on(const SearchSpace& space, const search::Request& request, const ring::RingShape& shape,
              std::optional<double> limit_bits = {}) {
  const double limit = limit_bits ? *limit_bits : search::secure_log2_modulus(request, shape.dimension);
  return search::find_fastest(space.under(request).search_ring(shape, limit, Thoroughness::first))
      .has_value();
}

void suggest_ring(const SearchSpace& space, const search::Trial& closest, Remedies& remedies) {
  search::Request request = space.request();
  request.cyclotomic_index = request.ring_dimension = std::nullopt;
  for (const ring::RingShape& shape : space.rings())
    if (shape.dimension > closest.shape.dimension && works_on(space, request, shape)) {
      remedies.push_back(space.request().cyclotomic_index ? fmt::format("--cyclotomic {}", shape.index)
                                                          : fmt::format("--ring-dim {}", shape.dimension));
      return;
    }
}

void suggest_slots(const SearchSpace& space, const search::Trial& closest, Remedies& remedies) {
  search::Request request = space.request();
  const std::size_t wanted = std::exchange(request.slots, closest.slots);
  if (works_on(space, request, closest.shape)) remedies.push_back(fmt::format("--slots {}", closest.slots));

  if (!closest.shape.is_power_of_two() || space.workload().exact_bits || wanted > closest.shape.dimension)
    return;
  request.slots = wanted;
  const std::optional<Word> prime =
      rns::least_prime_from(space.workload().spec.crypto.plain_moduli[0], 2 * std::bit_ceil(wanted));
  request.plain_modulus = prime;
  if (prime && space.is_general() && works_on(space, request, closest.shape))
    remedies.push_back(fmt::format("--plain-modulus {}", *prime));
}

void suggest_depth(const SearchSpace& space, search::Request request, const search::Trial& closest,
                   Remedies& remedies) {
  // A product takes more than eight bits on any ring.
  constexpr double kLeastProductBits = 8;
  const double most_bits = std::min<double>(closest.limit_bits, kMaxKeyPrimes * kernels::kMaxPrimeBits);
  const std::size_t failing =
      std::min(request.depth, static_cast<std::size_t>(most_bits / kLeastProductBits));
  const std::optional<std::size_t> working = search::largest_working(failing, [&](std::size_t depth) {
    request.depth = depth;
    return works_on(space, request, closest.shape, closest.limit_bits);
  });
  if (working) remedies.push_back(fmt::format("--depth {}", *working));
}

void suggest_security(const SearchSpace& space, const search::Trial& closest, Remedies& remedies) {
  search::Request request = space.request();
  if (closest.needed_bits > kMaxKeyPrimes * kernels::kMaxPrimeBits) return;
  // The trial may know only a lower bound on the modulus, so first plan one with no limit.
  const double wanted = std::exchange(request.security_bits, 1);
  const std::vector<search::Trial> unlimited =
      space.under(request).search_ring(closest.shape, security::kMaxLog2Modulus, Thoroughness::first);
  const std::optional<std::size_t> fastest = search::find_fastest(unlimited);
  if (!fastest) return;
  // That plan has a full special prime, where the smallest would do.
  const Parameters& parameters = unlimited[*fastest].choice.value().parameters;
  security::Problem problem = parameters.problem();
  if (space.needs_special_prime() && !parameters.crypto().special_moduli.empty())
    problem.log2_modulus = parameters.chain().log2() + search::least_prime_bits(closest.shape.prime_step);
  const auto works_at = [&](double bits) {
    request.security_bits = bits;
    return works_on(space, request, closest.shape);
  };
  double bits = std::floor(std::min(wanted - 1, security::security_bits(problem, request.model)));
  const double guess = bits;
  while (bits >= 1 && !works_at(bits)) --bits;
  if (bits < 1) return;
  if (bits == guess)
    while (bits + 1 < wanted && works_at(bits + 1)) ++bits;
  remedies.push_back(fmt::format("--security {}{}", bits,
                                 bits < security::kRequiredBits ? " (with keygen --allow-weak)" : ""));
}

/// Where no one change is enough: the largest ring with the usual secret and any slots, and if need be less
/// depth.
void suggest_several(const SearchSpace& space, Remedies& remedies) {
  search::Request request = space.request();
  std::vector<std::string> flags;
  if (std::exchange(request.ring_dimension, {})) flags.emplace_back("--ring-dim");
  if (std::exchange(request.cyclotomic_index, {})) flags.emplace_back("--cyclotomic");
  if (std::exchange(request.slots, 1) > 1) flags.emplace_back("--slots");
  if (std::exchange(request.secret, {}) != SecretDistribution{}) flags.emplace_back("--secret");
  if (flags.empty()) return;

  const ring::RingShape& shape = space.rings().back();
  const search::Trial largest{.shape = shape,
                              .limit_bits = search::secure_log2_modulus(request, shape.dimension)};
  if (works_on(space, request, shape, largest.limit_bits))
    remedies.emplace_back("the same");
  else if (request.circuits.empty())
    suggest_depth(space, request, largest, remedies);
  for (std::string& remedy : remedies) remedy += fmt::format(" without {}", fmt::join(flags, " and "));
}

/// The trial that misses by least, among those of the largest ring.
const search::Trial& closest_of(const std::vector<search::Trial>& trials) {
  const search::Trial* closest = &trials.back();
  for (const search::Trial& trial : trials)
    if (trial.shape.index == closest->shape.index && trial.slots == closest->slots &&
        trial.depth == closest->depth && trial.needed_bits < closest->needed_bits)
      closest = &trial;
  return *closest;
}

}  // namespace

Error SearchSpace::explain_refusal(const std::vector<search::Trial>& trials) const {
  const search::Trial& closest = closest_of(trials);
  Remedies remedies;
  suggest_ring(*this, closest, remedies);
  const bool lacks_room = closest.verdict == Verdict::insecure || closest.verdict == Verdict::too_many_primes;
  if (closest.verdict == Verdict::too_few_slots) suggest_slots(*this, closest, remedies);
  if (lacks_room && is_general()) suggest_depth(*this, request(), closest, remedies);
  if (closest.verdict == Verdict::insecure) suggest_security(*this, closest, remedies);
  if (search::Request usual = request();
      std::exchange(usual.secret, {}) != SecretDistribution{} && works_on(*this, usual, closest.shape))
    remedies.emplace_back("--secret ternary");
  if (remedies.empty()) suggest_several(*this, remedies);

  const bool is_largest = closest.shape.index == rings().back().index;
  return {ExitCode::bad_input,
          fmt::format("no parameters reach depth {}: ring dimension {}{} {}", workload().spec.crypto.depth,
                      closest.shape.dimension, is_largest ? ", the largest," : "",
                      search::describe_failure(closest, request())),
          remedies.empty() ? "ask for both less depth and less security"
                           : fmt::format("the nearest that works is {}", fmt::join(remedies, ", or else "))};
}

}  // namespace hetool::exact
