#pragma once

#include <variant>
#include <vector>

/// What the schedules of all schemes share. A step has an `operation`, and the indices of its `inputs`.
namespace hetool::schedule {

/// The steps from `first` to before `last`, which run once for each batch of rows, or else just once.
struct Section {
  std::size_t first = 0;
  std::size_t last = 0;
  bool each_batch = true;
};

template <typename Value>
using Inputs = std::vector<const Value*>;

/// Carries out one step in a domain: ciphertexts, noise bounds or costs. They all follow the same steps, so
/// what is predicted is what is done. A domain is a callable with an overload for each operation.
template <typename AnyStep, typename Domain, typename Value>
Value apply(const AnyStep& step, Domain& domain, const std::vector<Value>& values) {
  Inputs<Value> inputs;
  inputs.reserve(step.inputs.size());
  for (const std::size_t input : step.inputs) inputs.push_back(&values[input]);
  return std::visit([&](const auto& operation) -> Value { return domain(operation, inputs); },
                    step.operation);
}

/// Every step's result, in order.
template <typename Value, typename AnyStep, typename Domain>
std::vector<Value> walk(const std::vector<AnyStep>& steps, Domain& domain) {
  std::vector<Value> values;
  values.reserve(steps.size());
  for (const AnyStep& step : steps) values.push_back(schedule::apply(step, domain, values));
  return values;
}

/// For each step, how often later ones take its result.
template <typename AnyStep>
[[nodiscard]] std::vector<std::size_t> count_readers(const std::vector<AnyStep>& steps) {
  std::vector<std::size_t> readers(steps.size());
  for (const AnyStep& step : steps)
    for (const std::size_t input : step.inputs) ++readers[input];
  return readers;
}

}  // namespace hetool::schedule
