#include "security/guidelines.h"

namespace hetool::security {
namespace {

struct Row {
  std::size_t dimension;
  std::array<int, kLevels.size()> max_log2_modulus;
};

constexpr std::array<Row, 7> kTable{{{2048, {53, 36, 27}},
                                     {4096, {106, 73, 56}},
                                     {8192, {214, 147, 114}},
                                     {16384, {430, 297, 230}},
                                     {32768, {868, 597, 462}},
                                     {65536, {1747, 1199, 929}},
                                     {131072, {3523, 2411, 1866}}}};

}  // namespace

int max_log2_modulus(std::size_t dimension, int bits) {
  for (const Row& row : kTable)
    for (std::size_t level = 0; level < kLevels.size(); ++level)
      if (row.dimension == dimension && kLevels[level] >= bits) return row.max_log2_modulus[level];
  return 0;
}

int guaranteed_bits(std::size_t dimension, double log2_modulus, double sigma) {
  int bits = 0;
  for (const int level : kLevels)
    if (sigma >= kMinSigma && log2_modulus <= max_log2_modulus(dimension, level)) bits = level;
  return bits;
}

}  // namespace hetool::security
