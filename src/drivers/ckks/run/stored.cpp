#include "drivers/ckks/run/stored.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "drivers/ckks/schedule/precision.h"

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
  for (const auto& [level, scale, deviation] : estimates) {
    stored.scales.push_back(scale);
    stored.noise.insert(stored.noise.end(),
                        {deviation.random, deviation.systematic, deviation.approximation});
  }
  return stored;
}

double real_error(const io::ContainerReader& table, std::size_t column, bool is_flooded) {
  const io::StoredColumn& stored = table.header().columns[column];
  return plan::reals::real_error(read_estimates(table, column)[0].deviation,
                                 Interval::of_wire(stored.spec.type, stored.encoding, 0),
                                 is_flooded ? table.header().row_layout.most_rows_in_batch() : 0);
}

std::optional<Error> problem_with_flooding(const io::ContainerReader& table) {
  const io::Header& header = table.header();
  for (std::size_t column = 0; column < header.columns.size(); ++column) {
    const io::StoredColumn& stored = header.columns[column];
    if (!stored.spec.type.is_real() || stored.guard != 0) continue;
    const double error = real_error(table, column, true);
    const double allowed = plan::reals::allowed_after_flooding(
        stored.spec.type, header.parameters.spec().reals.value().precision);
    if (error <= allowed) continue;
    return Error(ExitCode::wrong_result,
                 fmt::format("{}: these keys lack the room for the noise that keeps a real from giving the "
                             "key away: \"{}\" may then be "
                             "off by {:.2g}, where {:.2g} is allowed",
                             table.name(), stored.spec.name, error, allowed),
                 "make parameters for it with hetool paramgen; or use decrypt --no-sharing, and show the "
                 "result to no one who has seen "
                 "the ciphertext");
  }
  return std::nullopt;
}

bool is_flooded_by_default(const io::ContainerReader& table) {
  return !table.header().parameters.spec().no_sharing && !problem_with_flooding(table);
}

double error_bound(const io::ContainerReader& table, std::size_t column, bool is_flooded) {
  return plan::reals::stated_error(real_error(table, column, is_flooded),
                                   table.header().parameters.spec().reals.value().precision);
}

double predicted_bits(const io::ContainerReader& table) {
  double largest = 0;
  for (std::size_t column = 0; column < table.header().columns.size(); ++column)
    for (const plan::reals::Estimate& wire : read_estimates(table, column))
      largest = std::max(largest, plan::reals::wire_error(wire.deviation, {-1, 1}));
  return -std::log2(largest);
}

}  // namespace hetool::runtime::reals
