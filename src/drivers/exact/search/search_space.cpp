#include "drivers/exact/search/search_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "drivers/exact/gates.h"
#include "drivers/exact/search/constraints.h"
#include "drivers/exact/search/workloads.h"
#include "params/rings.h"
#include "ring/catalogue.h"
#include "schemes/exact/methods.h"
#include "schemes/exact/noise_model.h"
#include "search/primes.h"

namespace hetool::exact {
namespace {

/// Parameters for any query leave this beside the usual reserve: for the sums within comparisons, for the
/// factors that align decimals, for packing the cells, and for unfolding and masking a short table.
constexpr double kQueryReserveBits = 104;
/// Their tables are stored once for all plaintext primes, so small primes make them small.
constexpr int kMostQueryPrimeBits = 26;

/// Forecasts are for a batch, which tells nothing where a constraint leaves some ways far fewer slots.
void keep_well_packed(std::vector<SearchSpace>& spaces) {
  const auto rank = [](const SearchSpace& space) {
    const Word modulus = space.workload().spec.crypto.plain_moduli[0];
    const ring::RingShape& shape = space.first_ring();
    return is_native(shape, modulus) ? std::numeric_limits<std::size_t>::max()
                                     : ring::slot_count(shape, modulus);
  };
  std::size_t best = 0;
  for (const SearchSpace& space : spaces) best = std::max(best, rank(space));
  std::erase_if(spaces, [&](const SearchSpace& space) { return rank(space) < best; });
}

}  // namespace

SearchSpace::SearchSpace(const search::Request& request, std::shared_ptr<const search::Workload> workload,
                         Variant variant, bool is_split)
    : request_(&request),
      workload_(std::move(workload)),
      variant_(variant),
      rings_(is_split ? ring::split_rings() : rings_for(request, workload_->spec.crypto.plain_moduli[0])) {}

std::vector<SearchSpace> SearchSpace::all_for(const search::Request& request) {
  std::vector<search::Workload> ways = workloads_for(request);
  std::ranges::stable_sort(ways, {}, &search::Workload::products);

  const Word first_modulus = ways[0].spec.crypto.plain_moduli[0];
  if (const auto problem = problem_with_totals(request, first_modulus); problem && ways[0].rotates)
    throw Error(ExitCode::bad_input, "this adds over rows, but " + *problem,
                "aggregates need bfv or bgv, with no --multiplier hpr, --cyclotomic or --reduction");
  std::vector<SearchSpace> spaces;
  for (search::Workload& workload : ways) {
    SearchSpace space(request, std::make_shared<const search::Workload>(std::move(workload)),
                      variant_for(request).value_or(Variant::hps));
    if (std::ranges::any_of(space.rings(),
                            [&request](const ring::RingShape& shape) { return request.allows(shape); }))
      spaces.push_back(std::move(space));
  }
  if (spaces.empty() && !request.ring_dimension)
    refuse("--reduction",
           fmt::format("{} suits none of the rings for an odd plaintext modulus",
                       params::name_of(request.reduction.value())),
           request.reduction == ring::Reduction::split
               ? "a split ring holds bits; add --plain-modulus 2"
               : "those have an index that is a power of two; name another with --cyclotomic");
  if (spaces.empty())
    refuse("--ring-dim", fmt::format("there is no ring for {}", *request.ring_dimension),
           describe_rings(first_modulus));
  std::erase_if(spaces,
                [](const SearchSpace& space) { return space.plaintext_choices(space.first_ring()).empty(); });
  if (spaces.empty())
    refuse("--scheme", "yashe has one plaintext modulus, which is too small for these integers",
           "leave out --scheme, or compute in bits with --plain-modulus 2");
  keep_well_packed(spaces);

  const std::vector<SearchSpace> first = spaces;
  const bool tries_bgv = !variant_for(request) && !request.circuits.empty() && request.word_bits == 0;
  // Without products, the two schemes are the same.
  for (const SearchSpace& space : first)
    if (tries_bgv && !space.is_split() && space.workload().spec.crypto.depth > 0)
      spaces.push_back({request, space.workload_, Variant::bgv});

  const auto is_on_bits = [](const SearchSpace& space) {
    return space.workload().spec.crypto.plain_moduli[0] == 2;
  };
  const auto on_bits = std::ranges::find_if(first, is_on_bits);
  if (!allows_split_rings(request) || on_bits == first.end()) return spaces;
  if (std::optional<search::Workload> packed = on_packed_words(request, on_bits->workload()))
    spaces.push_back(
        {request, std::make_shared<const search::Workload>(std::move(*packed)), Variant::hps, true});
  for (const SearchSpace& space : first)
    if (is_on_bits(space) && !space.is_split())
      spaces.push_back({request, space.workload_, Variant::hps, true});
  return spaces;
}

SearchSpace SearchSpace::under(const search::Request& request) const {
  return {request,
          is_general() ? std::make_shared<const search::Workload>(workloads_for(request)[0]) : workload_,
          variant_, is_split()};
}

ParameterSpec SearchSpace::spec_for(const search::Trial& trial) const {
  ParameterSpec spec = workload_->spec;
  set_variant(spec.crypto, variant_);
  spec.crypto.cyclotomic_index = trial.shape.index;
  if (trial.shape.reduction > ring::Reduction::tensor) spec.crypto.reduction = trial.shape.reduction;
  spec.crypto.plain_moduli = trial.plain_moduli;
  spec.crypto.secret = request_->secret;
  spec.schema.first_row_padding = pads_with_first_row();
  if (variant_ == Variant::hpr || variant_ == Variant::yashe) spec.purpose.has_headroom = false;
  return spec;
}

bool SearchSpace::pads_with_first_row() const {
  // With zeros, general parameters need room for a total or for a mask, and not for both.
  if (request_->no_sharing || (is_general() && workload_->rotates)) return false;
  // A summary has no unused slots of its own.
  return !std::ranges::all_of(workload_->tasks, &search::Task::is_summary);
}

double SearchSpace::budget_bits() const {
  return kMinBudgetBits + (is_general() ? general_reserve_bits(request_->depth) : 0) +
         (serves_any_query() ? kQueryReserveBits : 0);
}

const ring::RingShape& SearchSpace::first_ring() const {
  return *std::ranges::find_if(rings_,
                               [this](const ring::RingShape& shape) { return request_->allows(shape); });
}

std::vector<std::vector<Word>> SearchSpace::plaintext_choices(const ring::RingShape& shape) const {
  if (!workload_->exact_bits) return {workload_->spec.crypto.plain_moduli};
  std::vector<std::vector<Word>> choices = search::plain_primes_for(*workload_->exact_bits, shape.prime_step);
  while (serves_any_query() && choices.size() > 1 && choices[0][0] >> kMostQueryPrimeBits != 0)
    choices.erase(choices.begin());
  if (variant_ == Variant::yashe)
    std::erase_if(choices, [](const std::vector<Word>& moduli) { return moduli.size() > 1; });
  return choices;
}

}  // namespace hetool::exact
