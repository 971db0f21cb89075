#include "compile/compile.h"

#include <exception>

namespace hetool::compile {

Plan compile(const std::function<void(const Offer&)>& lower, const Parameters& parameters,
             const StoredInputs& inputs, const Demands& demands) {
  std::optional<Plan> best;
  const auto is_better = [&](const Plan& plan) {
    if (!best) return true;
    if (plan.problems.empty() != best->problems.empty()) return plan.problems.empty();
    return plan.problems.empty()
               ? plan.forecast.cost(parameters.shape()) < best->forecast.cost(parameters.shape())
               : plan.surplus_bits >= best->surplus_bits;
  };
  // A refusal stands only if no other candidate gets a plan. A lack of memory always does, or the choice
  // would depend on the machine.
  std::exception_ptr refusal;
  const auto attempt = [&refusal](const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.code() == ExitCode::system_failure) throw;
      refusal = std::current_exception();
    }
  };
  const auto offer = [&](const Candidates& candidates) {
    for (const std::shared_ptr<const Gates>& gates : candidates)
      attempt([&] {
        Plan plan = gates->schedule(parameters, inputs, demands);
        plan.gates = gates;
        if (is_better(plan)) best = std::move(plan);
      });
    return best && best->problems.empty();
  };
  attempt([&] { lower(offer); });
  if (!best) std::rethrow_exception(refusal);
  return std::move(*best);
}

}  // namespace hetool::compile
