#include "drivers/exact/search/search_space.h"

#include <fmt/format.h>

#include <algorithm>

#include "circuit/ciphers/transcipher.h"
#include "drivers/exact/lower/behind_cipher.h"
#include "params/rings.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/exact/noise_model.h"
#include "search/primes.h"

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

/// The native rings of a plaintext modulus, under the request's reduction; or else the one that it names.
std::vector<ring::RingShape> rings_for(const Request& request, Word plain_modulus) {
  if (const std::size_t index = request.cyclotomic_index.value_or(0);
      request.cyclotomic_index && ring::find_ring(index, plain_modulus) == nullptr)
    return {ring::shape_of(index, request.reduction.value_or(usual_reduction(index)))};
  std::vector<ring::RingShape> rings;
  for (const ring::RingShape& native : ring::rings_for(plain_modulus))
    if (const ring::Reduction reduction = request.reduction.value_or(native.reduction);
        !problem_with_index(native.index, reduction))
      rings.push_back(ring::shape_of(native.index, reduction));
  return rings;
}

void check_constraints(const Request& request) {
  if (const auto problem = problem_with_sigma(request.sigma)) refuse("--sigma", *problem);
  if (request.plain_modulus) check_plain_modulus(*request.plain_modulus);
  if (!request.transcipher.empty() && request.plain_modulus.value_or(2) != 2)
    refuse_cipher(fmt::format("--plain-modulus is {}", *request.plain_modulus));
  if (const std::optional<std::size_t> index = request.cyclotomic_index)
    if (const auto problem = problem_with_index(*index, request.reduction.value_or(usual_reduction(*index))))
      refuse(request.reduction ? "--reduction" : "--cyclotomic", *problem);
  if (const auto problem =
          problem_with_method(request.variant.value_or(exact::Variant::hps),
                              request.reduction.value_or(ring::Reduction::barrett), request.word_bits))
    refuse(request.word_bits > 0 ? "--word-bits" : "--reduction", *problem);
}

/// Why the constraints leave no way to add over rows, or nothing.
std::optional<std::string> problem_with_totals(const Request& request, Word plain_modulus) {
  const std::vector<ring::RingShape> rings = rings_for(request, plain_modulus);
  if (rings.empty()) return std::nullopt;
  return problem_with_aggregates(request.variant.value_or(exact::Variant::hps), rings[0], plain_modulus);
}

Work stand_in_for(const Request& request) {
  Work work{{{squarings(std::min(request.depth, kDeepestStandIn)), {true}}}};
  work.purpose.plain_moduli = {request.plain_modulus.value_or(kDefaultPlainModulus)};
  work.purpose.depth = request.depth;
  work.sums_slots =
      request.rows ? *request.rows > 1 : !problem_with_totals(request, work.purpose.plain_moduli[0]);
  if (!request.transcipher.empty()) {
    if (request.type) refuse_cipher("with --depth, --type asks for whole integers");
    put_behind_cipher(work.jobs[0], request, {true}, {work.jobs[0].circuit.inputs()[0].spec});
    work.purpose.plain_moduli = {2};
    // The first round works on the counter, which is public.
    work.purpose.depth += transcipher::find_cipher(request.transcipher)->rounds - 1;
    work.sums_slots = request.rows > 1;
  }
  if (request.type) work.exact_bits = request.type->bits;
  if (work.exact_bits > kMaxIntegerBits)
    refuse("--type", fmt::format("expected at most {} bits, found {}", kMaxIntegerBits,
                                 request.type.value().to_string()));
  return work;
}

/// Forecasts are for a batch, which tells nothing where a constraint leaves some ways far fewer slots.
void keep_well_packed(std::vector<Workload>& workloads) {
  const auto rank = [](const Workload& workload) {
    const Word modulus = workload.work().purpose.plain_moduli[0];
    const ring::RingShape& shape = workload.first_ring();
    return is_native(shape, modulus) ? std::numeric_limits<std::size_t>::max()
                                     : ring::slot_count(shape, modulus);
  };
  std::size_t best = 0;
  for (const Workload& workload : workloads) best = std::max(best, rank(workload));
  std::erase_if(workloads, [&](const Workload& workload) { return rank(workload) < best; });
}

}  // namespace

Workload::Workload(const Request& request, std::shared_ptr<const Work> work, exact::Variant variant)
    : request_(&request),
      work_(std::move(work)),
      variant_(variant),
      rings_(rings_for(request, work_->purpose.plain_moduli[0])) {}

std::vector<Workload> Workload::all_for(const Request& request) {
  check_constraints(request);
  std::vector<Work> ways =
      request.circuits.empty() ? std::vector{stand_in_for(request)} : ways_to_run(request);
  std::ranges::stable_sort(ways, {}, &Work::multiplications);

  const Word first_modulus = ways[0].purpose.plain_moduli[0];
  if (const auto problem = problem_with_totals(request, first_modulus); problem && ways[0].sums_slots)
    throw Error(ExitCode::bad_input, "this adds over rows, but " + *problem,
                "aggregates need bfv or bgv, with no --multiplier hpr, --cyclotomic or --reduction");
  std::vector<Workload> workloads;
  for (Work& work : ways) {
    Workload workload(request, std::make_shared<const Work>(std::move(work)),
                      request.variant.value_or(exact::Variant::hps));
    if (std::ranges::any_of(workload.rings(),
                            [&request](const ring::RingShape& shape) { return request.allows(shape); }))
      workloads.push_back(std::move(workload));
  }
  if (workloads.empty() && !request.ring_dimension)
    refuse("--reduction",
           fmt::format("{} suits none of the rings for an odd plaintext modulus",
                       name_of(request.reduction.value())),
           "those have an index that is a power of two; name another with --cyclotomic");
  if (workloads.empty())
    refuse("--ring-dim", fmt::format("there is no ring for {}", *request.ring_dimension),
           describe_rings(first_modulus));
  std::erase_if(workloads, [](const Workload& workload) {
    return workload.plaintext_choices(workload.first_ring()).empty();
  });
  if (workloads.empty())
    refuse("--scheme", "yashe has one plaintext modulus, which is too small for these integers",
           "leave out --scheme, or compute in bits with --plain-modulus 2");
  keep_well_packed(workloads);

  if (request.variant || request.circuits.empty() || request.word_bits > 0) return workloads;
  // Without products, the two schemes are the same.
  for (const Workload& workload : std::vector(workloads))
    if (workload.work().purpose.depth > 0)
      workloads.push_back({request, workload.work_, exact::Variant::bgv});
  return workloads;
}

Workload Workload::under(const Request& request) const {
  return {request, is_general() ? std::make_shared<const Work>(stand_in_for(request)) : work_, variant_};
}

ParameterSpec Workload::purpose(const Trial& trial) const {
  ParameterSpec purpose = work_->purpose;
  purpose.cyclotomic_index = trial.shape.index;
  if (trial.shape.is_padded()) purpose.padded = trial.shape.reduction;
  purpose.plain_moduli = trial.plain_moduli;
  purpose.variant = variant_;
  purpose.word_bits = request_->word_bits;
  purpose.transcipher = request_->transcipher;
  purpose.secret = request_->secret;
  purpose.sigma = request_->sigma;
  purpose.settings = request_->settings;
  purpose.no_sharing = request_->no_sharing;
  purpose.first_row_padding = pads_with_first_row();
  return purpose;
}

bool Workload::pads_with_first_row() const {
  // With zeros, general parameters need room for a total or for a mask, and not for both.
  if (request_->no_sharing || (is_general() && work_->sums_slots)) return false;
  // A summary has no unused slots of its own.
  return std::ranges::any_of(work_->jobs, [](const Job& job) { return job.circuit.summary_rows() == 0; });
}

double Workload::budget_bits() const {
  return exact::kMinBudgetBits + (is_general() ? kReserveBits + static_cast<double>(request_->depth) : 0);
}

const ring::RingShape& Workload::first_ring() const {
  return *std::ranges::find_if(rings_,
                               [this](const ring::RingShape& shape) { return request_->allows(shape); });
}

std::vector<std::vector<Word>> Workload::plaintext_choices(const ring::RingShape& shape) const {
  if (!work_->exact_bits) return {work_->purpose.plain_moduli};
  std::vector<std::vector<Word>> choices = plain_primes_for(*work_->exact_bits, shape.prime_step);
  if (variant_ == exact::Variant::yashe)
    std::erase_if(choices, [](const std::vector<Word>& moduli) { return moduli.size() > 1; });
  return choices;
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
