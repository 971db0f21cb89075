#pragma once

#include <cstddef>
#include <cstdint>

namespace hetool {

using Word = std::uint64_t;
__extension__ using DoubleWord = unsigned __int128;
__extension__ using SignedDoubleWord = __int128;

constexpr std::size_t divide_rounding_up(std::size_t count, std::size_t unit) {
  return count / unit + (count % unit != 0 ? 1 : 0);
}

}  // namespace hetool
