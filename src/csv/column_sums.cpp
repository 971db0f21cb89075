#include "csv/column_sums.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "csv/real_cells.h"

namespace hetool::csv {
namespace {

/// As spreadsheets, pivot tables and statistical offices write them.
constexpr auto kTotalLabels = std::to_array<std::string_view>(
    {"total",     "totals", "subtotal", "sum",    "all",    "overall", "summe", "gesamt", "gesamtergebnis",
     "insgesamt", "totaal", "totale",   "totalt", "totaux", "somme",   "suma",  "soma",   "summa",
     "razem",     "celkem", "Итого",    "Всего",  "合計",   "合计",    "总计",  "総計",   "Σ"});

/// Every cell of text comes here, and its size rules out most labels.
bool is_total_word(std::string_view word) {
  return std::ranges::any_of(kTotalLabels, [word](std::string_view label) {
    return word.size() == label.size() && names_match(word, label);
  });
}

/// It may be one of two words, as in "Grand Total" or "Total 2024:".
bool is_total_label(std::string_view cell) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  const std::size_t space = cell.find(' ');
  if (space == std::string_view::npos) return is_total_word(cell);
  return space == cell.rfind(' ') &&
         (is_total_word(cell.substr(0, space)) || is_total_word(cell.substr(space + 1)));
}

long double approximately(const Decimal& number) {
  constexpr int kTabledPlaces = 32;
  static const auto powers = [] {
    std::array<long double, kTabledPlaces> all{1};
    for (std::size_t place = 1; place < all.size(); ++place) all[place] = all[place - 1] / 10;
    return all;
  }();
  const bool is_tabled = number.exponent <= 0 && number.exponent > -kTabledPlaces;
  return static_cast<long double>(number.digits) *
         (is_tabled ? powers[-number.exponent] : std::pow(10.0L, number.exponent));
}

bool has_sum(const ColumnType& type) {
  return type.kind <= ColumnType::Kind::signed_integer || type.is_real() ||
         type.kind == ColumnType::Kind::integer || type.kind == ColumnType::Kind::decimal;
}

}  // namespace

bool has_total_label(const Record& record, const std::vector<UsedColumn>& used) {
  for (std::size_t index = 0; index < record.width(); ++index) {
    const std::string_view cell = record[index];
    if (cell.empty() || static_cast<unsigned char>(cell.front()) < 'A' || !is_total_label(cell)) continue;
    const auto column = std::ranges::find(used, index, &UsedColumn::index);
    if (column == used.end() || !column->spec.type.find_word(cell)) return true;
  }
  return false;
}

void ColumnSums::Sum::add(long double value) {
  total += value;
  size += std::abs(value);
  terms += value != 0 ? 1 : 0;
}

void ColumnSums::add(std::size_t column, std::span<const Word> value) {
  const ColumnType& type = (*used_)[column].spec.type;
  if (!has_sum(type) || value.size() > 2) return;
  const DoubleWord cell = (value.size() == 2 ? DoubleWord{value[1]} << 64 : 0) | value[0];
  if (type.is_coded()) {
    const SignedDoubleWord lowest = type.kind == ColumnType::Kind::signed_integer
                                        ? -(SignedDoubleWord{1} << (type.bits - 2))
                                        : type.lowest.digits;
    if (!type.nullable || cell != 0)
      sums_[column].add(approximately(
          {lowest + static_cast<SignedDoubleWord>(cell >> (type.nullable ? 1 : 0)), type.lowest.exponent}));
    return;
  }
  const std::size_t spare_bits = 128 - type.bits;
  sums_[column].add(type.is_real()     ? approximately(Decimal::unpack(cell))
                    : type.is_signed() ? static_cast<long double>(
                                             static_cast<SignedDoubleWord>(cell << spare_bits) >> spare_bits)
                                       : static_cast<long double>(cell));
}

void ColumnSums::add_dropped(const Record& record) {
  for (std::size_t column = 0; column < sums_.size(); ++column)
    if (const std::optional<Decimal> number = parse_any_real(record[(*used_)[column].index]))
      sums_[column].add(approximately(*number));
}

ColumnSums::Match ColumnSums::match(const Record& record) const {
  Match best = Match::none;
  bool all_are_equal = true;
  bool has_zero = false;
  for (std::size_t column = 0; column < sums_.size(); ++column) {
    const UsedColumn& used = (*used_)[column];
    const std::optional<Decimal> number = parse_any_real(record[used.index]);
    if (!has_sum(used.spec.type) || !number) continue;
    const Sum& sum = sums_[column];
    // Cells with decimals may all be rounded, as the total is. A spreadsheet keeps 15 digits.
    const long double rounding =
        number->exponent < 0 && used.spec.type.is_real()
            ? approximately({1, number->exponent}) * static_cast<long double>(sum.terms + 1) / 2
            : 0;
    const bool is_equal = std::abs(approximately(*number) - sum.total) <= rounding + sum.size * 1e-14L;
    if (is_equal && sum.terms > 0) best = std::max(best, sum.terms > 1 ? Match::certain : Match::by_chance);
    all_are_equal = all_are_equal && is_equal;
    has_zero = has_zero || sum.terms == 0;
  }
  return best == Match::none && has_zero && all_are_equal ? Match::by_chance : best;
}

}  // namespace hetool::csv
