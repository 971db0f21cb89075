#include "drivers/exact/search/constraints.h"

#include <fmt/format.h>

#include "params/rings.h"
#include "params/validation.h"
#include "ring/catalogue.h"
#include "rns/primes.h"
#include "schemes/exact/methods.h"

namespace hetool::exact {

void refuse(std::string_view flag, const std::string& problem, const std::string& hint) {
  throw Error(ExitCode::bad_input, fmt::format("{}: {}", flag, problem), hint);
}

std::vector<ring::RingShape> rings_for(const search::Request& request, Word plain_modulus) {
  if (request.reduction == ring::Reduction::split)
    return plain_modulus == 2 ? ring::split_rings() : std::vector<ring::RingShape>();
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

void check_constraints(const search::Request& request) {
  if (const auto problem = problem_with_sigma(request.sigma)) refuse("--sigma", *problem);
  if (const std::optional<Word> modulus = request.plain_modulus)
    if (const auto problem = problem_with_plain_modulus(*modulus)) {
      const std::optional<Word> nearest = rns::least_prime_from(*modulus, 2);
      refuse("--plain-modulus", *problem,
             fmt::format("slots need a prime{}; --type uN chooses primes that keep integers of N bits exact",
                         nearest ? fmt::format(", and the next is {}", *nearest) : ""));
    }
  if (!request.transcipher.empty() && request.plain_modulus.value_or(2) != 2)
    search::refuse_cipher(fmt::format("--plain-modulus is {}", *request.plain_modulus));
  if (const std::optional<std::size_t> index = request.cyclotomic_index)
    if (const auto problem = problem_with_index(*index, request.reduction.value_or(usual_reduction(*index))))
      refuse(request.reduction ? "--reduction" : "--cyclotomic", *problem);
  if (const Variant variant = variant_for(request).value_or(Variant::hps);
      request.parties && (variant == Variant::hpr || variant == Variant::yashe))
    refuse("--parties", "hpr and yashe have no joint keys", "leave out --scheme and --multiplier");
  if (request.parties && request.cyclotomic_index &&
      usual_reduction(*request.cyclotomic_index) > ring::Reduction::tensor)
    refuse("--parties", "this ring has no joint keys", "leave out --cyclotomic");
  if (const auto problem =
          problem_with_method(variant_for(request).value_or(Variant::hps),
                              request.reduction.value_or(ring::Reduction::barrett), request.word_bits))
    refuse(request.word_bits > 0 ? "--word-bits" : "--reduction", *problem);
}

std::optional<std::string> problem_with_totals(const search::Request& request, Word plain_modulus) {
  const std::vector<ring::RingShape> rings = rings_for(request, plain_modulus);
  if (rings.empty()) return std::nullopt;
  return problem_with_aggregates(variant_for(request).value_or(Variant::hps), rings[0], plain_modulus);
}

bool allows_split_rings(const search::Request& request) {
  if (request.reduction) return request.reduction == ring::Reduction::split;
  return !request.cyclotomic_index && request.word_bits == 0 && !request.parties &&
         variant_for(request).value_or(Variant::hps) == Variant::hps;
}

std::optional<Variant> variant_for(const search::Request& request) {
  if (request.scheme.empty() && request.multiplier.empty()) return std::nullopt;
  const bool keeps_preset =
      request.multiplier.empty() && request.preset && request.preset->crypto.scheme == request.scheme;
  return keeps_preset ? variant_of(request.preset->crypto) : variant_of(request.scheme, request.multiplier);
}

}  // namespace hetool::exact
