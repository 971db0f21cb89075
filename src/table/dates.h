#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

/// A date is the number of days since 1970-01-01, in the Gregorian calendar and the years 1 to 9999.
namespace hetool {
inline namespace table {

constexpr long kFirstDay = -719162;
constexpr long kLastDay = 2932896;

/// Nothing if there is no such day.
[[nodiscard]] std::optional<long> day_of(long year, long month, long day);
[[nodiscard]] std::chrono::year_month_day calendar_date(long day);

/// These two have the form 2031-12-24.
[[nodiscard]] std::optional<long> parse_iso_date(std::string_view text);
[[nodiscard]] std::string iso_date(long day);

}  // namespace table
}  // namespace hetool
