#include "security/guidelines.h"

#include <array>

namespace hetool::security {
namespace {

constexpr std::array<int, 3> kLevels{128, 192, 256};

/// By level; 0 where the table is empty.
struct Row {
  std::size_t dimension;
  std::array<int, kLevels.size()> ternary;
  std::array<int, kLevels.size()> gaussian;
};

constexpr std::array<Row, 8> kTable{{{1024, {26, 0, 0}, {28, 0, 0}},
                                     {2048, {53, 36, 27}, {55, 38, 30}},
                                     {4096, {106, 73, 56}, {108, 75, 58}},
                                     {8192, {214, 147, 114}, {216, 149, 116}},
                                     {16384, {430, 297, 230}, {432, 299, 232}},
                                     {32768, {868, 597, 462}, {870, 599, 464}},
                                     {65536, {1747, 1199, 929}, {1749, 1201, 931}},
                                     {131072, {3523, 2411, 1866}, {3525, 2413, 1868}}}};

}  // namespace

std::optional<int> guideline_log2_modulus(std::size_t dimension, const SecretDistribution& secret,
                                          double bits) {
  std::optional<int> limit;
  for (const Row& row : kTable) {
    const auto& limits = secret.kind == SecretDistribution::Kind::gaussian ? row.gaussian : row.ternary;
    for (std::size_t level = 0; level < kLevels.size(); ++level)
      if (row.dimension == dimension && bits >= kLevels[level] && limits[level] > 0) limit = limits[level];
  }
  return limit;
}

}  // namespace hetool::security
