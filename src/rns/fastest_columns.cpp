#include "rns/fastest_columns.h"

#include "rns/hierarchy.h"

namespace hetool::rns {
namespace {

constexpr std::size_t kProductCost = 10;

/// What the steps of a conversion cost, in tenths of the product of a limb and a weight. They are a
/// least-squares fit to times on an AMD Zen 4, for 4 to 54 primes of 22 to 62 bits.
struct Costs {
  /// For each target: joining one rank of limbs to the next.
  std::size_t rank;
  /// For all targets: a digit times a limb of its cofactor, and storing a limb of a super-residue.
  std::size_t cofactor_product;
  std::size_t limb;
  /// A term of a flat conversion.
  std::size_t flat_product = kProductCost;
};

/// A smaller gain is within the error of the fit.
constexpr std::size_t kLeastGainPercent = 5;

Costs costs_of(const kernels::Backend& backend) {
  // IFMA takes the terms of a flat conversion in pairs.
  if (backend.montgomery_bits == 52)
    return {.rank = 11, .cofactor_product = 19, .limb = 19, .flat_product = 6};
  if (backend.montgomery_bits == 0) return {.rank = 42, .cofactor_product = 9, .limb = 19};
  return {.rank = 11, .cofactor_product = 11, .limb = 10};
}

}  // namespace

std::size_t fastest_columns(const kernels::Backend& backend, const Basis& sources, std::size_t targets) {
  const Costs costs = costs_of(backend);
  const std::size_t flat = targets * (sources.size() * costs.flat_product + costs.rank);
  std::size_t least = flat * (100 - kLeastGainPercent) / 100;
  std::size_t fastest = 1;
  for (std::size_t columns = 2; columns <= sources.size(); ++columns) {
    const std::vector<kernels::ConversionRow> rows = lay_out_rows(backend, sources, columns);
    std::size_t cost = targets * rows[0].limbs * costs.rank;
    for (const kernels::ConversionRow& row : rows)
      cost += row.limbs * (targets * kProductCost + costs.limb) +
              row.sources * row.cofactor_limbs * costs.cofactor_product;
    if (cost < least) {
      least = cost;
      fastest = columns;
    }
  }
  return fastest;
}

}  // namespace hetool::rns
