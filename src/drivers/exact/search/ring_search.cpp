#include "drivers/exact/search/ring_search.h"

#include "ring/catalogue.h"

namespace hetool::plan {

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

std::vector<Trial> search_ring(const Workload& workload, const ring::RingShape& shape, double limit_bits,
                               Effort effort) {
  const Request& request = workload.request();
  for (;;) {
    std::vector<Trial> trials;
    for (const std::vector<Word>& plain_moduli : workload.plaintext_choices(shape)) {
      const Trial blank{.shape = shape,
                        .plain_moduli = plain_moduli,
                        .slots = ring::slot_count(shape, plain_moduli[0]),
                        .depth = workload.work().purpose.depth,
                        .limit_bits = limit_bits,
                        .variant = workload.variant()};
      for (Trial& trial : search_moduli(workload, blank, effort)) trials.push_back(std::move(trial));
    }
    const std::optional<std::size_t> fastest = find_fastest(trials);
    if (!fastest) return trials;
    // An estimate moves in steps, so it may dip below the limit. So the winner is estimated again.
    const security::Problem problem = trials[*fastest].choice.value().parameters.problem();
    if (security::security_bits(problem, request.model) >= request.security_bits) return trials;
    limit_bits = problem.log2_modulus - std::max(0.5, problem.log2_modulus / 1000);
  }
}

}  // namespace hetool::plan
