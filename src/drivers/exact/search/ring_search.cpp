#include "drivers/exact/search/ring_search.h"

#include <algorithm>

#include "ring/catalogue.h"

namespace hetool::exact {

std::vector<search::Trial> search_ring(const SearchSpace& space, const ring::RingShape& shape,
                                       double limit_bits, Thoroughness thoroughness) {
  const search::Request& request = space.request();
  for (;;) {
    std::vector<search::Trial> trials;
    for (const std::vector<Word>& plain_moduli : space.plaintext_choices(shape)) {
      const search::Trial blank{.shape = shape,
                                .plain_moduli = plain_moduli,
                                .slots = ring::slot_count(shape, plain_moduli[0]),
                                .depth = space.workload().spec.crypto.depth,
                                .limit_bits = limit_bits,
                                .scheme = std::string(scheme_name(space.variant()))};
      for (search::Trial& trial : search_moduli(space, blank, thoroughness))
        trials.push_back(std::move(trial));
    }
    const std::optional<std::size_t> fastest = search::find_fastest(trials);
    if (!fastest) return trials;
    // An estimate moves in steps, so it may dip below the limit. So the winner is estimated again.
    const security::Problem problem = trials[*fastest].choice.value().parameters.problem();
    if (security::security_bits(problem, request.model) >= request.security_bits) return trials;
    limit_bits = problem.log2_modulus - std::max(0.5, problem.log2_modulus / 1000);
  }
}

}  // namespace hetool::exact
