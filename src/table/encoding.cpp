#include "table/encoding.h"

namespace hetool {
inline namespace table {

bool Encoding::suits(const ColumnType& type) const {
  const Range values = range(type);
  const Range denominators = type.is_fraction() || type.is_real()
                                 ? Range{0, Range::of(ColumnType::fraction()).highest}
                                 : Range{1, 1};
  if (values.size() < 1 || !Range::of(type).holds(values)) return false;
  if (denominator.size() < 1 || !denominators.holds(denominator)) return false;
  if (type.is_real())
    return (form == Form::whole || (form == Form::cells && denominator == Range{1, 1})) && !narrowed;
  if (form == Form::indicators) return type.words.size() > 1 && !type.nullable;
  if (form == Form::cells) return type.is_integer() && type.bits <= kMaxIntegerBits;
  if (form == Form::whole) return type.is_fraction() || type.bits <= kMaxIntegerBits;
  return form == Form::bits && !type.is_fraction() && type.modulus <= 2;
}

std::size_t Encoding::wires(const ColumnType& type) const {
  if (form == Form::bits) return type.bits;
  if (form == Form::indicators) return type.words.size() - 1;
  return type.is_fraction() || denominator != Range{1, 1} ? 2 : 1;
}

void Encoding::narrow(const ColumnType& type, const Range& range) {
  narrowed = range == Range::of(type) ? std::nullopt : std::optional(range);
}

Range Encoding::widest_wire(const ColumnType& type) const {
  if (form == Form::bits || form == Form::indicators) return {0, 1};
  return denominator.size() > range(type).size() ? denominator : range(type);
}

}  // namespace table
}  // namespace hetool
