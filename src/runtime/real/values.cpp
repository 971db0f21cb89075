#include "runtime/real/values.h"

#include <algorithm>

#include "io/table/bit_slicing.h"

namespace hetool::runtime::reals {

ckks::Values wire_values(const ClearInput& batch, const Encoding& encoding, std::size_t wire,
                         std::size_t slots) {
  const ColumnType& type = batch.column->spec.type;
  const Normaliser normaliser(Interval::of_wire(type, encoding, wire));
  ckks::Values values(slots, 0 - ckks::kOne);
  SecretVector<Word> cells;
  for (std::size_t row = 0; row < batch.rows; ++row) {
    if (type.is_real()) {
      values[row] = normaliser.to_slot(real_at(*batch.column, batch.first + row, row == 0, cells));
    } else if (encoding.form == Form::whole) {
      values[row] = normaliser.to_slot(Real(batch.integer(row)));
    } else {
      const Word bit = encoding.form == Form::bits ? batch.bit(wire, row)
                                                   : static_cast<Word>(batch.value(row) == wire + 1);
      values[row] += 2 * ckks::kOne * bit;
    }
  }
  if (batch.repeats) std::ranges::fill(values, ckks::Fixed{values[0]});
  return values;
}

}  // namespace hetool::runtime::reals
