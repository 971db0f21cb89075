#include "ring/padded/binary_idempotent.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "kernels/multiplier.h"
#include "rns/primes.h"

namespace hetool::ring {

DoublingOrbits::DoublingOrbits(std::size_t index) {
  const auto unseen = static_cast<std::uint32_t>(index);
  orbit_of.assign(index, unseen);
  for (std::uint32_t first = 0; first < index; ++first) {
    if (orbit_of[first] != unseen) continue;
    for (Word at = first; orbit_of[at] == unseen; at = kernels::fold(2 * at, index))
      orbit_of[at] = static_cast<std::uint32_t>(leaders.size());
    leaders.push_back(first);
  }
}

std::vector<std::uint8_t> primitive_idempotent(const DoublingOrbits& orbits) {
  const std::size_t index = orbits.orbit_of.size();
  const auto degree = static_cast<std::size_t>(std::ranges::count(orbits.orbit_of, orbits.orbit_of[1]));

  // The idempotent that is 1 at every root of Phi_m has the exponents whose order is the radical of m.
  std::size_t radical = 1;
  for (const Word prime : rns::prime_factors(index)) radical *= prime;
  std::vector<std::uint8_t> by_orbit;
  by_orbit.reserve(orbits.leaders.size());
  for (const std::size_t leader : orbits.leaders)
    by_orbit.push_back(std::gcd(leader, index) * radical == index ? 1 : 0);

  // The trace of X^k is an idempotent too, so a product with it keeps some of the roots. This needs no
  // arithmetic in the slots' field, whose degree may be in the thousands. Traces obey a recurrence of that
  // degree, so twice as many of them tell any two factors of Phi_m apart.
  for (const std::size_t power : std::span(orbits.leaders).subspan(1)) {
    if (power > 2 * degree) break;
    std::vector<std::uint8_t> product(by_orbit.size());
    for (std::size_t i = 0, shift = power; i < degree; ++i, shift = kernels::fold(2 * shift, index))
      for (std::size_t orbit = 0; orbit < product.size(); ++orbit)
        product[orbit] ^=
            by_orbit[orbits.orbit_of[kernels::fold(orbits.leaders[orbit] + index - shift, index)]];
    if (std::ranges::count(product, 1) > 0) by_orbit = std::move(product);
  }

  std::vector<std::uint8_t> coefficients;
  coefficients.reserve(index);
  for (const std::size_t orbit : orbits.orbit_of) coefficients.push_back(by_orbit[orbit]);
  return coefficients;
}

}  // namespace hetool::ring
