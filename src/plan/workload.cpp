#include "plan/workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "plan/primes.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/bfv/noise_model.h"

namespace hetool::plan {
namespace {

/// No chain of moduli has this many bits, so a deeper request is refused before it is planned.
constexpr std::size_t kDeepestStandIn = kMaxKeyPrimes * kernels::kMaxPrimeBits;
/// General parameters leave a bit at each level for adding two values, and this for longer sums and
/// constants.
constexpr double kReserveBits = 8;

[[noreturn]] void refuse(std::string_view flag, const std::string& problem, const std::string& hint = {}) {
  throw Error(ExitCode::bad_input, fmt::format("{}: {}", flag, problem), hint);
}

void check_plain_modulus(Word modulus) {
  const std::optional<std::string> problem = problem_with_plain_modulus(modulus);
  if (!problem) return;
  const std::optional<Word> nearest = rns::least_prime_from(modulus, 2);
  refuse("--plain-modulus", *problem,
         fmt::format("slots need a prime{}; --type uN chooses primes that keep integers of N bits exact",
                     nearest ? fmt::format(", and the next is {}", *nearest) : ""));
}

Work stand_in_for(const Request& request) {
  Work work{{{squarings(std::min(request.depth, kDeepestStandIn)), {true}}}};
  work.purpose.plain_moduli = {request.plain_modulus.value_or(kDefaultPlainModulus)};
  work.purpose.depth = request.depth;
  work.sums_slots = request.most_rows() > 1;
  if (request.type) work.exact_bits = request.type->bits;
  if (work.exact_bits > kMaxIntegerBits)
    refuse("--type", fmt::format("expected at most {} bits, found {}", kMaxIntegerBits,
                                 request.type.value().to_string()));
  return work;
}

}  // namespace

std::vector<Workload> Workload::all_for(const Request& request) {
  if (const auto problem = problem_with_sigma(request.sigma)) refuse("--sigma", *problem);
  if (request.plain_modulus) check_plain_modulus(*request.plain_modulus);
  std::vector<Work> ways =
      request.circuits.empty() ? std::vector{stand_in_for(request)} : ways_to_run(request);
  std::ranges::stable_sort(ways, {}, &Work::multiplications);

  const Word first_modulus = ways[0].purpose.plain_moduli[0];
  std::vector<Workload> workloads;
  for (Work& work : ways) {
    Workload workload(request, std::make_shared<const Work>(std::move(work)));
    if (std::ranges::any_of(workload.rings(),
                            [&request](const ring::RingShape& shape) { return request.allows(shape); }))
      workloads.push_back(std::move(workload));
  }
  if (workloads.empty())
    refuse(request.ring_dimension ? "--ring-dim" : "--cyclotomic",
           fmt::format("there is no ring for {}",
                       request.ring_dimension.value_or(request.cyclotomic_index.value_or(0))),
           describe_rings(first_modulus));
  return workloads;
}

Workload Workload::under(const Request& request) const {
  return {request, is_general() ? std::make_shared<const Work>(stand_in_for(request)) : work_};
}

ParameterSpec Workload::purpose() const {
  ParameterSpec purpose = work_->purpose;
  purpose.secret = request_->secret;
  purpose.sigma = request_->sigma;
  purpose.settings = request_->settings;
  return purpose;
}

double Workload::budget_bits() const {
  return bfv::kMinBudgetBits + (is_general() ? kReserveBits + static_cast<double>(work_->purpose.depth) : 0);
}

const std::vector<ring::RingShape>& Workload::rings() const {
  return ring::rings_for(work_->purpose.plain_moduli[0]);
}

std::vector<std::vector<Word>> Workload::plaintext_choices(const ring::RingShape& shape) const {
  if (!work_->exact_bits) return {work_->purpose.plain_moduli};
  return plain_primes_for(*work_->exact_bits, shape.prime_step);
}

Circuit squarings(std::size_t count) {
  const ColumnSpec column{"x", {}};
  Circuit circuit("squarings");
  Wire x = circuit.add_input(column)[0];
  for (std::size_t step = 0; step < count; ++step) x = circuit.add_product(x, x);
  circuit.add_output({column, {x}});
  return circuit;
}

}  // namespace hetool::plan
