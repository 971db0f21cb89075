#include "table/constant.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/decimal.h"
#include "base/error.h"
#include "table/clear_input.h"
#include "table/dates.h"
#include "table/numbers/range.h"

namespace hetool {
inline namespace table {
namespace {

constexpr Word kFurthestPower = 400;

/// Both parts of a fraction have a fixed size, so longer ones lose their last bits.
mpz_class fraction_cell(const Constant& constant) {
  const mpq_class value = constant.size();
  const std::size_t bits = std::max(bit_length(value.get_num()), bit_length(value.get_den()));
  const std::size_t dropped = bits - std::min(bits, kMaxIntegerBits - 1);
  const mpz_class denominator = value.get_den() >> dropped;
  if (dropped > 0 && bit_length(denominator) < 16)
    throw Error(ExitCode::bad_input, "a quotient in the result is too large to print", "scale it down");
  mpz_class numerator = value.get_num() >> dropped;
  mpz_fdiv_r_2exp(numerator.get_mpz_t(), numerator.get_mpz_t(), kMaxIntegerBits);
  return denominator << kMaxIntegerBits | numerator;
}

}  // namespace

mpz_class scale_factor(Sort sort, std::size_t scale) {
  mpz_class factor;
  mpz_ui_pow_ui(factor.get_mpz_t(), sort == Sort::text ? 256 : 10, scale);
  return factor;
}

Constant Constant::of_text(std::string_view text) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), text.size(), 1, 1, 0, 0, text.data());
  return {Sort::text, std::max<std::size_t>(text.size(), 1), value};
}

std::optional<Constant> Constant::of_number(std::string_view text) {
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  std::string digits(text.substr(0, mark));
  const std::size_t point = digits.find('.');
  long places =
      point == std::string::npos ? 0 : std::ssize(digits.erase(point, 1)) - static_cast<long>(point);
  if (digits.starts_with('+')) digits.erase(0, 1);
  if (mark < text.size()) {
    const std::string_view power = text.substr(mark + 1);
    const Word size = parse_decimal(power.substr(power.find_first_of("+-") == 0 ? 1 : 0)).value_or(~Word{0});
    if (size > kFurthestPower) return std::nullopt;
    places += (power.starts_with('-') ? 1 : -1) * static_cast<long>(size);
  }
  mpz_class value;
  if (digits.size() > kFurthestPower || digits.find_first_not_of("-0123456789") != std::string::npos ||
      value.set_str(digits, 10) != 0)
    return std::nullopt;
  if (point == std::string::npos && mark == text.size()) return integer(value);
  return Constant{Sort::decimal, static_cast<std::size_t>(std::max(places, 0L)),
                  mpz_class(value * scale_factor(Sort::decimal, std::max(-places, 0L)))};
}

Constant Constant::of_cell(const Column& column, std::size_t row) {
  const ColumnType& type = column.spec.type;
  mpz_class code = ClearInput{&column, row + 1, 0, false}.integer(row);
  if (type.is_fraction()) {
    const mpz_class denominator = code >> kMaxIntegerBits;
    if (denominator == 0) return {};
    code -= denominator << kMaxIntegerBits;
    if (bit_length(code) == kMaxIntegerBits) code -= mpz_class(1) << kMaxIntegerBits;
    return {Sort::ratio, 0, mpq_class(code) / denominator};
  }
  if (type.nullable && code == 0) return {};
  if (type.is_coded()) code = (code >> (type.nullable ? 1 : 0)) + Range::of_values(type).lowest;
  if (!type.words.empty()) return code < type.words.size() ? of_text(type.words[code.get_ui()]) : Constant{};
  if (type.kind == ColumnType::Kind::text) return {Sort::text, type.text_bytes(), code};
  if (type.kind == ColumnType::Kind::decimal) return {Sort::decimal, type.places(), code};
  return {type.kind == ColumnType::Kind::date ? Sort::date : Sort::integer, 0, code};
}

mpq_class Constant::size() const { return value / scale_factor(sort, scale); }

std::string Constant::bytes() const {
  const std::size_t used = divide_rounding_up(bit_length(value.get_num()), 8);
  std::string text(std::max(scale, used), '\0');
  mpz_export(text.data() + (text.size() - used), nullptr, 1, 1, 0, 0, value.get_num_mpz_t());
  return text.erase(text.find_last_not_of('\0') + 1);
}

std::string Constant::to_string() const {
  if (sort == Sort::missing) return "NULL";
  if (sort == Sort::text) return fmt::format("'{}'", bytes());
  if (sort == Sort::date) return fmt::format("DATE '{}'", iso_date(value.get_num().get_si()));
  if (sort == Sort::ratio || scale == 0) return value.get_str();
  const std::string digits = fmt::format("{:0>{}}", mpz_class(abs(value.get_num())).get_str(), scale + 1);
  return fmt::format("{}{}.{}", value < 0 ? "-" : "", digits.substr(0, digits.size() - scale),
                     digits.substr(digits.size() - scale));
}

Column column_of(const std::string& name, const std::vector<Constant>& values) {
  const auto has = [&values](Sort sort) { return std::ranges::count(values, sort, &Constant::sort) > 0; };
  Sort sort = Sort::integer;
  for (const Sort wider : {Sort::decimal, Sort::ratio, Sort::date, Sort::text})
    sort = has(wider) ? wider : sort;
  std::size_t scale = sort == Sort::text ? 1 : 0;
  for (const Constant& value : values) scale = std::max(scale, value.scale);
  const auto number = [&](const Constant& value) -> mpz_class {
    return value.value.get_num() * scale_factor(sort, scale - value.scale);
  };
  Range range;
  for (const Constant& value : values) range = range.joined({number(value), number(value)});

  ColumnType type =
      sort == Sort::ratio  ? ColumnType::fraction()
      : sort == Sort::text ? ColumnType::text(scale)
      : sort == Sort::date ? ColumnType::ranged(ColumnType::Kind::date, range.lowest, range.highest)
      : scale > 0          ? ColumnType::ranged(ColumnType::Kind::decimal, range.lowest, range.highest, scale)
                           : range.type();
  // The text NA is then printed alike whatever the other rows are.
  if ((has(Sort::missing) || sort == Sort::text) && !type.is_fraction()) type = type.or_missing();
  const mpz_class lowest = type.is_coded() ? Range::of_values(type).lowest : 0;
  Column column = std::move(blank_table({{name, type}}, values.size()).columns[0]);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row].sort == Sort::missing) continue;
    mpz_class code = type.is_fraction() ? fraction_cell(values[row]) : number(values[row]) - lowest;
    if (type.nullable) code = 2 * code + 1;
    for (std::size_t bit = 0; bit < type.bits; ++bit)
      store_bits(column, row, bit, 1, mpz_tstbit(code.get_mpz_t(), bit));
  }
  return column;
}

}  // namespace table
}  // namespace hetool
