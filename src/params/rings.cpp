#include "params/rings.h"

#include <fmt/format.h>

#include <numeric>

#include "ring/catalogue.h"
#include "security/problem.h"

namespace hetool {

using exact::Variant;
using ring::Reduction;

Reduction usual_reduction(std::size_t index) {
  for (const Reduction reduction : {Reduction::negacyclic, Reduction::tensor, Reduction::sparse})
    if (!ring::problem_with_ring(index, reduction)) return reduction;
  return Reduction::barrett;
}

bool is_native(const ring::RingShape& shape, Word plain_modulus) {
  return !shape.is_padded() && ring::find_ring(shape.index, plain_modulus) != nullptr;
}

Word key_prime_step(Variant variant, const ring::RingShape& shape) {
  // YASHE inverts its secret as an element of a product of prime fields.
  return variant == Variant::yashe ? std::lcm(shape.prime_step, shape.index) : shape.prime_step;
}

std::optional<std::string> problem_with_index(std::size_t index, Reduction reduction) {
  if (std::optional<std::string> problem = ring::problem_with_ring(index, reduction)) return problem;
  const std::size_t dimension = ring::shape_of(index, reduction).dimension;
  if (dimension >= security::kMinDimension) return std::nullopt;
  return fmt::format("the index {} gives the ring dimension {}, and the least is {}", index, dimension,
                     security::kMinDimension);
}

std::optional<std::string> problem_with_method(Variant variant, Reduction reduction, std::size_t word_bits) {
  if (word_bits != 0 && (word_bits < kMinWordBits || word_bits > kMaxWordBits))
    return fmt::format("expected words of {} to {} bits, found {}", kMinWordBits, kMaxWordBits, word_bits);
  if (variant != Variant::hpr) return std::nullopt;
  if (word_bits != 0) return "hpr relinearises with its own digits, and so takes no word size";
  if (reduction == Reduction::montgomery)
    return "hpr adds the terms of its key to those of the product, which leaves no step for the montgomery "
           "reduction";
  return std::nullopt;
}

std::optional<std::string> problem_with_aggregates(Variant variant, const ring::RingShape& shape,
                                                   Word plain_modulus) {
  if (variant == Variant::hpr || variant == Variant::yashe)
    return fmt::format("{} has no keys for rotations", exact::name_of(variant));
  if (shape.is_padded())
    return fmt::format("a ring with the {} reduction has no rotations", name_of(shape.reduction));
  if (!is_native(shape, plain_modulus))
    return fmt::format("the ring of index {} has no rotations for {}", shape.index,
                       plain_modulus == 2 ? "bits" : "an odd plaintext modulus");
  return std::nullopt;
}

}  // namespace hetool
