#include "csv/real_cells.h"

#include <fmt/format.h>

namespace hetool::csv {
namespace {

constexpr std::string_view kMarks = ".,";
/// A range is rounded outward, and still has to keep below `kLargestReal`.
constexpr Decimal kLargestFitted{1, 59};

const char* name_of(char mark) { return mark == ',' ? "comma" : "point"; }

/// As in 1,234 and 12.500.
bool may_part_thousands(std::string_view cell, std::size_t at) {
  const std::size_t first = cell.find_first_of("0123456789");
  return first < at && at - first <= 3 && cell[first] != '0' && cell.size() == at + 4 &&
         cell.find_first_of("eE") == std::string_view::npos;
}

char other_mark(char mark) { return mark == ',' ? '.' : ','; }

/// The decimal mark that a number shows, as 3,5 and 1.234,56 and 1.000.000 show the comma. It may have a
/// short unit or currency on either side.
std::optional<char> mark_shown_by(std::string_view cell) {
  constexpr std::string_view kFigures = "0123456789";
  constexpr std::size_t kLongestUnit = 5;
  const std::size_t first = cell.find_first_of(kFigures);
  if (first > kLongestUnit || cell.size() - cell.find_last_of(kFigures) > kLongestUnit + 1)
    return std::nullopt;
  cell = cell.substr(first, cell.find_last_of(kFigures) + 1 - first);
  const std::size_t last = cell.find_last_of(kMarks);
  if (last == std::string_view::npos || cell.find_first_not_of("0123456789.,") != std::string_view::npos)
    return std::nullopt;
  const std::size_t lead = cell.find_first_of(kMarks);
  if (lead == last) return may_part_thousands(cell, last) ? std::nullopt : std::optional(cell[last]);
  // Dates and addresses have several points too, but not every fourth place.
  for (std::size_t at = lead; at < last; at += 4)
    if (cell[at] != cell[lead] || cell.find_first_of(kMarks, at + 1) != at + 4) return std::nullopt;
  if (cell[last] != cell[lead]) return cell[last];
  return cell.size() == last + 4 ? std::optional(other_mark(cell[last])) : std::nullopt;
}

CellProblem not_a_number(std::string_view cell) {
  const std::string_view word = cell.substr(cell.find_first_not_of("+-") == 1 ? 1 : 0);
  if (names_match(word, "inf") || names_match(word, "infinity") || names_match(word, "nan"))
    return {fmt::format("expected a real number, found {}", word),
            "a real is finite; correct the value or remove the line"};
  if (cell.find_first_of(kMarks) != cell.find_last_of(kMarks))
    return {"expected a real number, found several points or commas",
            "write it without thousands separators"};
  if (cell.find_first_of("0123456789") == std::string_view::npos)
    return {"expected a real number, found text",
            "a column of words has a type such as enum[yes,no]; for a line of units or totals, remove it"};
  return {"expected a real number, found other characters among its digits",
          "write it as -12.5 or 1.25e-3, without spaces, thousands separators or units"};
}

}  // namespace

std::optional<Decimal> parse_any_real(std::string_view cell) {
  cell = without_text_guard(cell);
  const bool negative = cell.starts_with(kMinusSign);
  if (negative) cell.remove_prefix(kMinusSign.size());
  std::optional<Decimal> value = Decimal::parse(cell, cell.find(',') != std::string_view::npos ? ',' : '.');
  if (value && negative) value->digits = -value->digits;
  return negative && (cell.starts_with('-') || cell.starts_with('+')) ? std::nullopt : value;
}

std::optional<CellProblem> RealCells::parse(std::string_view cell, const ColumnType& type,
                                            const Interval& range, std::size_t line, std::span<Word> value) {
  const std::optional<Decimal> number = parse_any_real(cell);
  if (!number) return not_a_number(cell);
  if (std::optional<CellProblem> problem = check_mark(cell, line)) return problem;
  cell = without_text_guard(cell);
  static const Real largest_fitted = kLargestFitted.value();
  if (type.is_unfitted() ? abs(number->value()) > largest_fitted : !range.holds(number->value()))
    return CellProblem{
        fmt::format("{} {}", cell.size() <= kLongestEcho ? cell : "the number",
                    type.is_unfitted() ? "is past the limit of " + kLargestFitted.to_string()
                                       : "does not fit " + type.to_string()),
        "correct the value, or give the column a wider range; if the parameters have its range, make them "
        "again"};
  const DoubleWord packed = number->pack();
  value[0] = static_cast<Word>(packed);
  value[1] = static_cast<Word>(packed >> 64);
  return std::nullopt;
}

std::optional<CellProblem> RealCells::check_mark(std::string_view cell, std::size_t line) {
  cell = without_text_guard(cell);
  if (const std::size_t at = cell.find_first_of(kMarks); at != std::string_view::npos) {
    if (!seen_) first_line_ = line;
    const char mark = seen_.emplace(stated_.value_or(seen_.value_or(cell[at])));
    if (cell[at] != mark)
      return CellProblem{
          fmt::format("expected a decimal {}, as {}, found a {}", name_of(mark),
                      stated_ ? "--decimal says" : fmt::format("on line {}", first_line_), name_of(cell[at])),
          "write all numbers with one decimal mark, and without thousands separators"};
    is_certain_ = is_certain_ || !may_part_thousands(cell, at);
  }
  return std::nullopt;
}

void RealCells::observe(std::string_view cell, std::size_t line) {
  if (const std::optional<char> mark = mark_shown_by(cell)) shown_elsewhere_.try_emplace(*mark, line);
}

void RealCells::refuse_ambiguous_mark(const LineReader& lines) const {
  if (!wants_evidence() || !seen_) return;
  const char* mark = name_of(*seen_);
  if (const auto shown = shown_elsewhere_.find(other_mark(*seen_)); shown != shown_elsewhere_.end())
    throw lines.error_at(
        first_line_,
        fmt::format(
            "every {} among the numbers may part thousands, since another cell on line {} has a decimal {}",
            mark, shown->second, name_of(shown->first)),
        fmt::format(
            "write the numbers without thousands separators, or pass --decimal {} if it is the decimal mark",
            mark));
  // Semicolons go with decimal commas, and other separators with points.
  if ((*seen_ == ',') != (separator_ == ';'))
    throw lines.error_at(
        first_line_,
        fmt::format("every {} among the numbers has three digits after it, so it may part thousands", mark),
        fmt::format("pass --decimal {} if it is the decimal mark; otherwise remove it", mark));
}

}  // namespace hetool::csv
