#include "csv/range_fitter.h"

#include <sstream>

#include "csv/table_reader.h"
#include "support/catch.h"

namespace hetool {
namespace {

std::string fitted_range(const std::string& cells, bool bears_zero = true) {
  std::istringstream text("x\n" + cells);
  Table table = csv::read_table(text, "t.csv", {.default_type = ColumnType::unfitted()});
  csv::RangeFitter fitter;
  fitter.observe(table);
  ColumnSpec& column = table.columns[0].spec;
  fitter.fit({&column}, [&] { return bears_zero || !Interval::of(column.type).holds(0); });
  return column.type.to_string();
}

TEST_CASE("a fitted range has its ends on the ladder, and holds 0 where it can") {
  CHECK(fitted_range("52000\n52040") == "real[0,100000]");
  CHECK(fitted_range("52000\n52040", false) == "real[50000,100000]");
  CHECK(fitted_range("-3\n1999") == "real[-5,2000]");
  CHECK(fitted_range("-0.11\n-0.2") == "real[-0.2,0]");
  CHECK(fitted_range("-0.11\n-0.2", false) == "real[-0.2,-0.1]");
  CHECK(fitted_range("5", false) == "real[5,10]");
  CHECK(fitted_range("-5", false) == "real[-10,-5]");
  CHECK(fitted_range("0") == "real[0,1]");
  CHECK(fitted_range("1e-300\n-1e59") == "real[-1e59,1e-60]");
}

}  // namespace
}  // namespace hetool
