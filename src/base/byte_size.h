#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hetool {

/// Such as "1.2 GB".
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);

/// Bytes, or a number with a unit, in any case: K, M, G and T, or KiB and so on, are powers of 1024, and kB,
/// MB, GB and TB of 1000. Nothing unless it is from 1 to 2^62.
[[nodiscard]] std::optional<std::uint64_t> parse_bytes(std::string_view text);

}  // namespace hetool
