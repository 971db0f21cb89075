#include "schemes/exact/methods.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "params/rings.h"

namespace hetool::exact {

using ring::Reduction;

Variant variant_of(std::string_view scheme, std::string_view multiplier) {
  const auto* name = std::ranges::find(kVariantNames, multiplier.empty() ? scheme : multiplier);
  return name == kVariantNames.end() ? Variant::hps : static_cast<Variant>(name - kVariantNames.begin());
}

void set_variant(CryptoParameters& crypto, Variant variant) {
  crypto.scheme = scheme_name(variant);
  crypto.multiplier = is_fv(variant) ? name_of(variant) : "";
}

Word key_prime_step(Variant variant, const ring::RingShape& shape) {
  // YASHE inverts its secret as an element of a product of prime fields.
  return variant == Variant::yashe ? std::lcm(shape.prime_step, shape.index) : shape.prime_step;
}

std::optional<std::string> problem_with_method(Variant variant, Reduction reduction, std::size_t word_bits) {
  if (word_bits != 0 && (word_bits < kMinWordBits || word_bits > kMaxWordBits))
    return fmt::format("expected words of {} to {} bits, found {}", kMinWordBits, kMaxWordBits, word_bits);
  if (reduction == Reduction::split && (variant != Variant::hps || word_bits != 0))
    return "a split ring is for bfv with its default multiplier, and takes no word size";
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
    return fmt::format("{} has no keys for rotations", name_of(variant));
  if (shape.is_padded())
    return fmt::format("a ring with the {} reduction has no rotations", params::name_of(shape.reduction));
  if (!is_native(shape, plain_modulus))
    return fmt::format("the ring of index {} has no rotations for {}", shape.index,
                       plain_modulus == 2 ? "bits" : "an odd plaintext modulus");
  return std::nullopt;
}

}  // namespace hetool::exact
