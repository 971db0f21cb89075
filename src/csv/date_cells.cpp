#include "csv/date_cells.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "base/decimal.h"
#include "table/column.h"
#include "table/dates.h"

namespace hetool::csv {
namespace {

using DateFlaw = DateCell::Flaw;

constexpr auto kMonths =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});

/// From 1, or 0 for any other word.
long month_named(std::string_view word) {
  const auto* month = std::ranges::find_if(kMonths, [word](std::string_view name) {
    return word.size() >= 3 && names_match(word, name.substr(0, word.size()));
  });
  return month == kMonths.end() ? 0 : month - kMonths.begin() + 1;
}

long number_in(std::string_view part) {
  return part.size() > 4 ? 0 : static_cast<long>(parse_decimal(part).value_or(0));
}

/// Runs of digits and of letters, less the endings of 1st and 2nd; none if anything else parts them.
std::vector<std::string_view> date_parts(std::string_view text) {
  std::vector<std::string_view> parts;
  const auto is_figure = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
  for (const auto* at = text.begin(); at != text.end();) {
    if (!parts.empty() && std::string_view("-/., ").find(*at) != std::string_view::npos) {
      ++at;
      continue;
    }
    const auto* end = is_figure(*at) ? std::find_if_not(at, text.end(), is_figure)
                                     : std::find_if_not(at, text.end(), is_letter);
    const std::string_view part(at, end);
    if (part.empty()) return {};
    if (part != "st" && part != "nd" && part != "rd" && part != "th") parts.push_back(part);
    at = end;
  }
  return parts;
}

bool is_midnight(std::string_view time) {
  if (time.ends_with('Z')) time.remove_suffix(1);
  return time.find_first_not_of("0:.") == std::string_view::npos || time == "12:00:00 AM" ||
         time == "12:00 AM";
}

}  // namespace

DateCell parse_date(std::string_view cell, DateOrder order, int first_year, int last_year) {
  const std::size_t colon = cell.find(':');
  const std::size_t end = colon == std::string_view::npos ? colon : cell.find_last_of(" T", colon);
  std::vector<std::string_view> parts = date_parts(cell.substr(0, end));
  if (parts.size() == 1 && parts[0].size() == 8)
    parts = {cell.substr(0, 4), cell.substr(4, 2), cell.substr(6, 2)};
  if (parts.size() != 3) return {DateFlaw::no_date};
  if (end != std::string_view::npos && !is_midnight(cell.substr(end + 1))) return {DateFlaw::has_time};

  // From here on the day comes first, and the year last.
  const bool is_year_first = parts[0].size() == 4 && number_in(parts[0]) != 0;
  const bool is_month_first = month_named(parts[0]) != 0;
  const bool is_plain = !is_year_first && !is_month_first && month_named(parts[1]) == 0;
  if (is_year_first) std::swap(parts[0], parts[2]);
  if (is_month_first || (is_plain && (order == DateOrder::month_first ||
                                      (order == DateOrder::unstated && number_in(parts[1]) > 12))))
    std::swap(parts[0], parts[1]);
  const long day = number_in(parts[0]);
  const long month = month_named(parts[1]) + number_in(parts[1]);
  if (day == 0 || month == 0 || !parse_decimal(parts[2]) || (parts[2].size() != 2 && parts[2].size() != 4))
    return {DateFlaw::no_date};

  long year = number_in(parts[2]);
  const bool is_short = parts[2].size() == 2;
  if (is_short) year = first_year + (year + 10000 - first_year) % 100;
  // With a short year, even that could come first.
  if (is_plain && order == DateOrder::unstated && (is_short || (day <= 12 && day != month)))
    return {DateFlaw::unclear_order};
  if (is_short && year + 100 <= last_year) return {DateFlaw::unclear_century};
  const std::optional<long> found = day_of(year, month, day);
  return found ? DateCell{DateFlaw::none, *found} : DateCell{DateFlaw::no_such_day};
}

}  // namespace hetool::csv
