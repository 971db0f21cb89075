#pragma once

#include <array>
#include <string_view>

namespace hetool::exact {

/// A scheme, and for FV its way to multiply.
enum class Variant { hps, behz, hpr, bgv, yashe };

constexpr std::array<std::string_view, 5> kVariantNames{"hps", "behz", "hpr", "bgv", "yashe"};
/// The first variants, which users know as the multipliers of FV.
constexpr std::size_t kMultipliers = 3;

[[nodiscard]] constexpr std::string_view name_of(Variant variant) {
  return kVariantNames.at(static_cast<std::size_t>(variant));
}
[[nodiscard]] constexpr bool is_fv(Variant variant) { return variant < Variant::bgv; }
[[nodiscard]] constexpr std::string_view scheme_name(Variant variant) {
  return is_fv(variant) ? "bfv" : name_of(variant);
}

}  // namespace hetool::exact
