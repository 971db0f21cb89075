#include "search/trial.h"

#include <limits>

namespace hetool::plan {

double Choice::cost() const {
  double total = 0;
  for (const Forecast& forecast : forecasts) total += forecast.cost(parameters.shape().dimension);
  return total;
}

std::optional<std::size_t> find_fastest(const std::vector<Trial>& trials) {
  std::optional<std::size_t> fastest;
  double least_cost = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < trials.size(); ++index) {
    const std::optional<Choice>& choice = trials[index].choice;
    if (!choice || choice->cost() * kWorthwhileSpeedUp >= least_cost) continue;
    fastest = index;
    least_cost = choice->cost();
  }
  return fastest;
}

}  // namespace hetool::plan
