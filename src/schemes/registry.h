#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "params/parameters.h"

/// Finds a scheme by its name. All else of the schemes is hidden from the layers above, but for their
/// drivers.
namespace hetool::schemes {

[[nodiscard]] std::vector<std::string_view> names();
/// The ways to multiply that a scheme offers, the usual one first; none if it has only one.
[[nodiscard]] std::span<const std::string_view> multipliers_of(std::string_view scheme);
[[nodiscard]] bool is_ntru(std::string_view scheme);
/// Whether a parameter file of this scheme and multiplier has a key that only some have.
[[nodiscard]] bool has_key(const CryptoParameters& crypto, std::string_view key);

/// Refuses what is not valid. `origin` names the file in messages.
[[nodiscard]] Parameters check(ParameterSpec spec, const std::string& origin);

}  // namespace hetool::schemes
