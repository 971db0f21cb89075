#include "drivers/exact/search/preset.h"

#include <cmath>
#include <numeric>

#include "drivers/exact/search/assessment.h"
#include "drivers/exact/search/search.h"
#include "rns/primes.h"
#include "search/primes.h"

namespace hetool::plan {
namespace {

using exact::Variant;

/// The primes of every preset are 1 modulo this and its index, so they suit any reduction and scheme.
constexpr Word kPrimeStep = Word{1} << 18;

/// Keeps its size, for methods that need it in another form.
void convert_modulus(ParameterSpec& spec, const Request& request, const ring::RingShape& shape) {
  const Word step = std::lcm(kPrimeStep, shape.index);
  if (request.reduction == ring::Reduction::tensor && rns::Modulus(spec.moduli[0]).is_wide())
    spec.moduli = chain_of(rns::odd_basis(spec.moduli).log2(), step, {}).values();
  if (spec.variant == Variant::hpr && request.variant != Variant::hpr) {
    const int bits = rns::Modulus(spec.moduli[0]).bits();
    spec.moduli =
        rns::largest_primes(spec.moduli.size() * std::exchange(spec.digits, 1), step, {}, bits).values();
  } else if (spec.variant != Variant::hpr && request.variant == Variant::hpr) {
    const std::size_t primes = digit_primes_for(spec.moduli.size(), shape.dimension);
    spec.digits = spec.moduli.size() / primes;
    spec.moduli.resize(primes);
    spec.word_bits = 0;
  }
}

Choice assess_ways(const Request& request, const ParameterSpec& preset) {
  std::optional<Choice> best;
  const auto decrypts = [](const Choice& choice) { return choice.budget_bits >= exact::kMinBudgetBits; };
  for (const Workload& workload : Workload::all_for(request)) {
    ParameterSpec spec =
        workload.purpose({.shape = workload.first_ring(), .plain_moduli = {*request.plain_modulus}});
    spec.moduli = preset.moduli;
    spec.digits = preset.digits;
    Choice choice = assess(workload, std::move(spec));
    if (!best || (decrypts(*best) ? decrypts(choice) && choice.cost() < best->cost()
                                  : choice.budget_bits > best->budget_bits))
      best = std::move(choice);
  }
  return std::move(best).value();
}

}  // namespace

std::size_t digit_primes_for(std::size_t primes, std::size_t dimension) {
  const auto cost = [&](std::size_t digit_primes) {
    const auto k = static_cast<double>(digit_primes);
    const double d = static_cast<double>(primes) / k;
    const double transforms = 2 * d * k * k + (23 * d + 4) * k + 7 * d + 2;
    return transforms * std::log2(static_cast<double>(dimension)) + (2 * d * d + 8 * d + 4) * k * k +
           (5 * d * d + 28 * d + 8) * k + 2 * d * d + 10 * d + 4 * k + 4;
  };
  std::size_t best = 1;
  for (std::size_t divisor = 2; divisor < primes; ++divisor)
    if (primes % divisor == 0 && cost(divisor) < cost(best)) best = divisor;
  return best;
}

Choice adopt_preset(Request request) {
  ParameterSpec preset = request.preset.value();
  const ring::RingShape shape = Parameters(preset, "--preset").shape();
  request.variant = request.variant.value_or(preset.variant);
  convert_modulus(preset, request, shape);
  request.cyclotomic_index = shape.index;
  request.reduction = request.reduction.value_or(shape.reduction);
  if (request.word_bits == 0) request.word_bits = preset.word_bits;
  request.plain_modulus = request.plain_modulus.value_or(preset.plain_moduli[0]);
  request.secret = preset.secret;
  request.sigma = preset.sigma;
  if (!request.circuits.empty()) return assess_ways(request, preset);

  request.rows = request.rows.value_or(1);
  request.depth = 1;
  request.depth += spare_depth(assess_ways(request, preset));
  return assess_ways(request, preset);
}

Trial try_preset(const Request& request) {
  const Choice choice = adopt_preset(request);
  const Parameters& parameters = choice.parameters;
  return {.shape = parameters.shape(),
          .plain_moduli = parameters.spec().plain_moduli,
          .slots = parameters.slots(),
          .depth = parameters.spec().depth,
          .needed_bits = parameters.log2_key_modulus(),
          .choice = choice,
          .variant = parameters.spec().variant};
}

}  // namespace hetool::plan
