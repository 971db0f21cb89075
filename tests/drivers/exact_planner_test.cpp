#include <algorithm>
#include <variant>

#include "compile/computation.h"
#include "drivers/exact/schedule/forecast.h"
#include "drivers/exact/schedule/planner.h"
#include "drivers/exact/search/workloads.h"
#include "drivers/registry.h"
#include "schemes/exact/parameters.h"
#include "support/catch.h"
#include "support/circuits.h"

using namespace hetool;

namespace {

const search::Choice& simon_choice() {
  static const search::Choice choice =
      drivers::search_parameters({{compile::builtin_circuit("simon64-128", {})}});
  return choice;
}

template <typename Operation>
std::size_t count_steps(const exact::Schedule& schedule) {
  return std::ranges::count_if(schedule.steps, [](const exact::Step& step) {
    return std::holds_alternative<Operation>(step.operation);
  });
}

}  // namespace

TEST_CASE("SIMON-64/128 fits dimension 32768 at 128 bits, in both directions and with public blocks",
          "[long]") {
  const Parameters& parameters = simon_choice().parameters;
  CHECK(parameters.shape().dimension == 32768);
  CHECK(parameters.slots() == 2048);
  CHECK(parameters.log2_key_modulus() <= 868);

  const exact::NoiseModel model(exact::context_of(parameters));
  const exact::Estimate fresh = model.fresh_from_public_key();
  for (const char* name : {"simon64-128", "simon64-128-decrypt"})
    for (const exact::InputEstimates& inputs : {exact::InputEstimates{fresh, fresh},
                                                {std::nullopt, fresh},
                                                {fresh, std::nullopt},
                                                {model.fresh_from_secret_key(), fresh}}) {
      CAPTURE(name, inputs[0].has_value(), inputs[1].has_value());
      const exact::Schedule schedule =
          exact::make_schedule(compile::builtin_circuit(name, {}), inputs, model);
      CHECK(schedule.budget_bits >= exact::kMinBudgetBits);
      CHECK(schedule.outputs[0].level <= 2);
      CHECK(exact::forecast(schedule, exact::context_of(parameters)).memory_bytes < std::size_t{5} << 29);
    }
}

TEST_CASE("each of SIMON's state bits is lifted once, and a second pass is too deep", "[long]") {
  const Circuit circuit = compile::builtin_circuit("simon64-128", {});
  const exact::NoiseModel model(exact::context_of(simon_choice().parameters));
  const exact::Estimate fresh = model.fresh_from_public_key();
  const exact::Schedule schedule = exact::make_schedule(circuit, {fresh, fresh}, model);
  CHECK(count_steps<exact::op::Multiply>(schedule) == 1408);
  CHECK(count_steps<exact::op::Lift>(schedule) == 1408);
  CHECK(exact::make_schedule(circuit, {schedule.outputs[0], fresh}, model).budget_bits < -600);
  // The first round's ANDs are on public bits.
  CHECK(count_steps<exact::op::Multiply>(exact::make_schedule(circuit, {std::nullopt, fresh}, model)) ==
        1408 - 32);
}

TEST_CASE("an output keeps the budget that its circuit did not use", "[long]") {
  const exact::NoiseModel model(exact::context_of(simon_choice().parameters));
  const exact::Schedule first =
      exact::make_schedule(exact::squarings(20), {model.fresh_from_public_key()}, model);
  const exact::Schedule second = exact::make_schedule(exact::squarings(20), {first.outputs[0]}, model);
  const exact::Schedule whole =
      exact::make_schedule(exact::squarings(40), {model.fresh_from_public_key()}, model);
  CHECK(first.outputs[0].level < 10);
  CHECK(std::abs(second.budget_bits - whole.budget_bits) < 2);
}

TEST_CASE("no path meets a mask twice", "[long]") {
  const exact::NoiseModel model(exact::context_of(simon_choice().parameters));
  const exact::Schedule schedule = exact::make_schedule(
      test::repeated_product(20), {model.fresh_from_public_key(), model.fresh_from_public_key()}, model);
  CHECK(count_steps<exact::op::Mask>(schedule) == 40);
  CHECK(count_steps<exact::op::Lift>(schedule) == 40);
}
