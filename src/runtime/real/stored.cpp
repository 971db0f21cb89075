#include "runtime/real/stored.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plan/real/precision.h"

namespace hetool::runtime::reals {
namespace {

constexpr std::size_t kEntriesPerWire = 3;
constexpr double kLargestDeviation = 1e31;

bool is_sound(const io::StoredColumn& stored, const ckks::Setting& setting) {
  const std::size_t wires = stored.encoding.wires(stored.spec.type);
  const std::size_t level = stored.limbs.size();
  const Real most = std::min(Real(stored.limbs.product()), Real::scaled(1, ckks::kFractionBits - 1));
  return stored.limbs == setting.basis(level) && level >= setting.base_level() && stored.parts == 2 &&
         stored.scales.size() == wires && stored.noise.size() == kEntriesPerWire * wires &&
         (stored.guard == 0 || stored.spec.type.is_real()) &&
         std::ranges::all_of(stored.noise,
                             [](double entry) { return entry >= 0 && entry <= kLargestDeviation; }) &&
         std::ranges::all_of(stored.scales, [&most](const Real& scale) {
           return Interval{1, most}.holds(abs(scale));
         });
}

}  // namespace

ColumnEstimate read_estimates(const io::ContainerReader& table, std::size_t column) {
  const io::StoredColumn& stored = table.header().columns.at(column);
  if (!is_sound(stored, table.header().parameters.real_setting()))
    io::fail_damaged(table.name(),
                     fmt::format("column \"{}\" does not hold CKKS ciphertexts", stored.spec.name));
  ColumnEstimate estimates;
  for (const Real& scale : stored.scales) {
    const double* entry = &stored.noise[kEntriesPerWire * estimates.size()];
    estimates.push_back({stored.limbs.size(), scale, {entry[0], entry[1], entry[2]}});
  }
  return estimates;
}

io::StoredColumn describe_column(const ColumnSpec& spec, const Encoding& encoding,
                                 const ColumnEstimate& estimates, const Parameters& parameters) {
  io::StoredColumn stored{
      .spec = spec, .limbs = parameters.chain().prefix(estimates.at(0).level), .encoding = encoding};
  stored.encoding.zero_padded = false;
  for (const auto& [level, scale, deviation] : estimates) {
    stored.scales.push_back(scale);
    stored.noise.insert(stored.noise.end(),
                        {deviation.random, deviation.systematic, deviation.approximation});
  }
  return stored;
}

double error_bound(const io::ContainerReader& table, std::size_t column) {
  const io::StoredColumn& stored = table.header().columns[column];
  return plan::reals::stated_error(
      plan::reals::wire_error(read_estimates(table, column)[0].deviation,
                              Interval::of_wire(stored.spec.type, stored.encoding, 0), 0));
}

double predicted_bits(const io::ContainerReader& table) {
  double largest = 0;
  for (std::size_t column = 0; column < table.header().columns.size(); ++column)
    for (const plan::reals::Estimate& wire : read_estimates(table, column))
      largest = std::max(largest, plan::reals::wire_error(wire.deviation, {-1, 1}, 0));
  return -std::log2(largest);
}

}  // namespace hetool::runtime::reals
