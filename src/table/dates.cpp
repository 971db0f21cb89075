#include "table/dates.h"

#include <fmt/format.h>

#include "base/decimal.h"

namespace hetool {
inline namespace table {

std::optional<long> day_of(long year, long month, long day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

std::chrono::year_month_day calendar_date(long day) { return std::chrono::sys_days(std::chrono::days(day)); }

std::optional<long> parse_iso_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto number = [text](std::size_t first, std::size_t digits) {
    return static_cast<long>(parse_decimal(text.substr(first, digits)).value_or(0));
  };
  return day_of(number(0, 4), number(5, 2), number(8, 2));
}

std::string iso_date(long day) {
  const std::chrono::year_month_day date = calendar_date(day);
  return fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

}  // namespace table
}  // namespace hetool
