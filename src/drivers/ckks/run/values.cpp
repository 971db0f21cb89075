#include "drivers/ckks/run/values.h"

#include <algorithm>

#include "base/constant_time.h"
#include "csv/bit_slicing.h"

namespace hetool::ckks {

SecretVector<DoubleWord> Normaliser::nearest_integers(const Values& slots) const {
  // No slot tells the integers of so wide a range apart, and its factor would not fit.
  const int lost_bits = radius_ < 0x1p120 ? 0 : 8;
  const auto factor = static_cast<Fixed>(radius_.to_fixed(kFactorBits - kFractionBits - lost_bits));
  const DoubleWord lowest = low_bits((centre_ - radius_).rounded());
  SecretVector<DoubleWord> integers;
  integers.reserve(slots.size());
  for (const Fixed slot : slots) integers.push_back(lowest + (times(slot + kOne, factor) << lost_bits));
  return integers;
}

Values wire_values(const ClearInput& batch, const Encoding& encoding, std::size_t wire, std::size_t slots) {
  const ColumnType& type = batch.column->spec.type;
  const Normaliser normaliser(Interval::of_wire(type, encoding, wire));
  Values values(slots, 0 - kOne);
  // MPFR maps whole values to their slots, and it branches on them.
  if (encoding.form == Form::whole)
    for (const BitPlane& plane : batch.column->planes) exempt_from_check(plane);
  SecretVector<Word> cells;
  for (std::size_t row = 0; row < batch.rows; ++row) {
    if (type.is_real()) {
      values[row] = normaliser.to_slot(csv::real_at(*batch.column, batch.first + row, row == 0, cells));
    } else if (encoding.form == Form::whole) {
      values[row] = normaliser.to_slot(Real(batch.integer(row)));
    } else {
      const Word bit = encoding.form == Form::bits ? batch.bit(wire, row)
                                                   : static_cast<Word>(batch.value(row) == wire + 1);
      values[row] += 2 * kOne * bit;
    }
  }
  mark_secret(values);
  if (batch.repeats || batch.pads_with_first)
    std::ranges::fill(std::span(values).subspan(batch.rows), Fixed{values[0]});
  return values;
}

}  // namespace hetool::ckks
