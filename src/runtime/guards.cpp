#include "runtime/guards.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "language/builtins/descent.h"
#include "table/clear_input.h"

namespace hetool::runtime {

std::optional<Error> remove_guards(Table& table, const std::vector<Guard>& guards) {
  // The least and the most that the sizes of each guard may add up to.
  std::map<std::uint8_t, Interval> sizes;
  std::vector<Column> shown;
  for (std::size_t index = 0; index < guards.size(); ++index) {
    Column& column = table.columns[index];
    if (guards[index].number == 0) {
      shown.push_back(std::move(column));
      continue;
    }
    const Decimal cell = Decimal::unpack(ClearInput{&column, 1}.value(0));
    const Real size = cell == Decimal::missing() ? Real(2) : abs(cell.value());
    Interval& total = sizes[guards[index].number];
    total = total + Interval{std::max<Real>(size - guards[index].error, 0), size + guards[index].error};
  }
  table.columns = std::move(shown);
  for (const auto& [number, size] : sizes)
    if (size.lowest > 1)
      return Error(
          ExitCode::wrong_result,
          fmt::format(
              "in iteration {0} of logreg the sigmoid's argument may leave its interval [-{1}, {1}], so "
              "the weights are not right",
              number + 1, language::kSigmoidReach),
          fmt::format("train with a lower --set rate=R, or with --set iterations={}", number));
  for (const auto& [number, size] : sizes)
    if (size.highest > 1)
      return Error(ExitCode::wrong_result,
                   fmt::format("the weights of iteration {} of logreg are too imprecise to show that the "
                               "sigmoid's argument stayed in its interval",
                               number),
                   "make parameters for it with hetool paramgen and a higher --precision, or see whether "
                   "decrypt --no-sharing suits you");
  return std::nullopt;
}

}  // namespace hetool::runtime
