#include "runtime/real/guards.h"

#include <fmt/format.h>

#include <map>

#include "circuit/clear.h"
#include "circuit/program/regression.h"

namespace hetool::runtime::reals {

std::optional<Error> remove_guards(Table& table, const std::vector<Guard>& guards) {
  std::map<std::uint8_t, Real> sizes;
  std::vector<Column> shown;
  for (std::size_t index = 0; index < guards.size(); ++index) {
    Column& column = table.columns[index];
    if (guards[index].number == 0) {
      shown.push_back(std::move(column));
      continue;
    }
    const Decimal cell = Decimal::unpack(ClearInput{&column, 1}.value(0));
    sizes[guards[index].number] +=
        (cell == Decimal::missing() ? Real(2) : abs(cell.value())) + guards[index].error;
  }
  table.columns = std::move(shown);
  for (const auto& [number, size] : sizes)
    if (size > 1)
      return Error(
          ExitCode::wrong_result,
          fmt::format(
              "in iteration {0} of logreg the sigmoid's argument may leave its interval [-{1}, {1}], so "
              "the weights are not right",
              number + 1, program::kSigmoidReach),
          fmt::format("train with a lower --set rate=R, or with --set iterations={}", number));
  return std::nullopt;
}

}  // namespace hetool::runtime::reals
