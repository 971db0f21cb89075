#pragma once

#include <cstddef>

namespace hetool::ring {

/// `index` with its bits reversed, as an index below the power of two `size`.
constexpr std::size_t bit_reversed(std::size_t index, std::size_t size) {
  std::size_t reversed = 0;
  for (; size > 1; size /= 2, index /= 2) reversed = 2 * reversed + index % 2;
  return reversed;
}

}  // namespace hetool::ring
