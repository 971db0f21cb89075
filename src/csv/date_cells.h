#pragma once

#include <string_view>

namespace hetool::csv {

/// From `--dates`.
enum class DateOrder { unstated, day_first, month_first };

struct DateCell {
  enum class Flaw { none, no_date, no_such_day, has_time, unclear_order, unclear_century };

  Flaw flaw = Flaw::none;
  long day = 0;
};

/// Reads a date as people write it. A year of two digits is the only such from `first_year` to `last_year`.
[[nodiscard]] DateCell parse_date(std::string_view cell, DateOrder order, int first_year, int last_year);

}  // namespace hetool::csv
