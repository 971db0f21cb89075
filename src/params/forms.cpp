#include "params/forms.h"

#include <fmt/format.h>

namespace hetool {
inline namespace params {

std::optional<std::string> Plaintexts::overflow_of(const ColumnType& type, const Encoding& encoding) const {
  const Range range = encoding.widest_wire(type);
  if (capacity == 0 || range.size() <= capacity) return std::nullopt;
  return fmt::format("may be anything from {} to {}, but the plaintext modulus tells only {} values apart",
                     range.lowest.get_str(), range.highest.get_str(), capacity.get_str());
}

Form fresh_form(const ColumnType& type, bool needs_bits, const Plaintexts& plaintexts) {
  if (plaintexts.is_bit_sliced || type.nullable) return Form::bits;
  if (const std::size_t words = type.words.size(); words > 0)
    return words > 2 && words <= plaintexts.most_indicated_words ? Form::indicators : Form::bits;
  if (type.modulus != 0 || type.is_fraction() || type.is_real()) return Form::whole;
  const bool fits =
      (type.is_integer() || type.is_ranged()) && type.bits <= kMaxIntegerBits &&
      (!plaintexts.most_whole_values || Range::of(type).size() <= *plaintexts.most_whole_values);
  return fits && !needs_bits ? Form::whole : Form::bits;
}

Form result_form(const ColumnType& type, bool needs_bits, std::optional<Form> passed,
                 const Plaintexts& plaintexts) {
  if (plaintexts.is_bit_sliced) return Form::bits;
  if (passed && passed != Form::whole) return *passed;
  // Beside reals there is no logic on bits, and indicators would take a product each.
  if (plaintexts.holds_reals || (!type.words.empty() && !needs_bits)) return Form::whole;
  if (!type.words.empty() || type.bits > kMaxIntegerBits)
    return type.is_fraction() ? Form::whole : Form::bits;
  return fresh_form(type.without_missing(), needs_bits);
}

}  // namespace params
}  // namespace hetool
