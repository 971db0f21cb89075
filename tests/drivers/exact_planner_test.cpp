#include <algorithm>
#include <variant>

#include "compile/computation.h"
#include "drivers/exact/schedule/forecast.h"
#include "drivers/exact/schedule/packed_words.h"
#include "drivers/exact/schedule/planner.h"
#include "drivers/exact/schedule/product_sums.h"
#include "drivers/exact/search/workloads.h"
#include "drivers/registry.h"
#include "schemes/exact/parameters.h"
#include "support/catch.h"
#include "support/circuits.h"

using namespace hetool;

namespace {

const search::Choice& simon_choice() {
  static const search::Choice choice =
      drivers::search_parameters({.circuits = {compile::builtin_circuit("simon64-128", {})},
                                  .no_sharing = true,
                                  .reduction = ring::Reduction::tensor});
  return choice;
}

template <typename Operation>
std::size_t count_steps(const exact::Schedule& schedule) {
  return std::ranges::count_if(schedule.steps, [](const exact::Step& step) {
    return std::holds_alternative<Operation>(step.operation);
  });
}

std::size_t count_nodes(const std::vector<exact::Node>& nodes, exact::Node::Kind kind) {
  return std::ranges::count(nodes, kind, &exact::Node::kind);
}

std::vector<exact::Node> flow_of(const std::string& cipher,
                                 const std::vector<bool>& encrypted = {true, true}) {
  return exact::build_dataflow(compile::builtin_circuit(cipher, {}), encrypted);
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

TEST_CASE("a packed round of SIMON is one product, and its rotations share two sets of digits", "[long]") {
  const std::vector<exact::Node> packed = exact::pack_words(flow_of("simon64-128"), 32, std::nullopt).value();
  CHECK(count_nodes(packed, exact::Node::Kind::product) == 44);
  CHECK(count_nodes(packed, exact::Node::Kind::rotate) == 3 * 44 + 2 * 40);
  const std::set<std::size_t> keys = exact::rotations_of(packed);
  CHECK(keys == std::set<std::size_t>{1, 3, 4, 24, 30, 31});

  const Parameters parameters =
      drivers::search_parameters({{compile::builtin_circuit("simon64-128", {})}}).parameters;
  CHECK(
      (parameters.shape().is_split() && parameters.crypto().packed_bits == 32 && parameters.slots() == 2048));
  const exact::NoiseModel model(exact::context_of(parameters));
  const exact::Estimate fresh = model.fresh_from_public_key();
  CHECK(count_steps<exact::op::Hoist>(exact::make_schedule(packed, 1, {fresh, fresh}, model, {}, false)) ==
        44 + 42);

  // The same keys serve the way back, and either input in the clear.
  for (const char* name : {"simon64-128", "simon64-128-decrypt"})
    for (const exact::InputEstimates& inputs :
         {exact::InputEstimates{fresh, fresh}, {std::nullopt, fresh}, {fresh, std::nullopt}}) {
      CAPTURE(name, inputs[0].has_value(), inputs[1].has_value());
      const auto flow =
          exact::pack_words(flow_of(name, {inputs[0].has_value(), inputs[1].has_value()}), 32, keys);
      CHECK(exact::make_schedule(flow.value(), 1, inputs, model, {}, false).budget_bits >=
            exact::kMinBudgetBits);
    }
}

TEST_CASE("words of other sizes are not packed, nor is AES") {
  for (const std::size_t bits : {8, 16, 64})
    CHECK_FALSE(exact::pack_words(flow_of("simon64-128"), bits, std::nullopt));
  CHECK_FALSE(exact::pack_words(flow_of("simon48-72"), 8, std::nullopt));
  CHECK_FALSE(exact::pack_words(flow_of("aes128"), 32, std::nullopt));
  CHECK_FALSE(exact::pack_words(flow_of("simon32-64"), 16, std::set<std::size_t>{2, 8}));
}

TEST_CASE("each of the 200 S-boxes of AES takes 22 relinearisations, at depth 3", "[long]") {
  const std::vector<exact::Node> summed = exact::sum_products(flow_of("aes128")).value();
  CHECK(count_nodes(summed, exact::Node::Kind::product) == 200 * 22);
  CHECK(std::ranges::max(summed, {}, &exact::Node::depth).depth == 30);
  CHECK_FALSE(exact::sum_products(flow_of("simon32-64")));
}

TEST_CASE("many rows get a ciphertext for each bit in a split ring, unless the ring is named", "[long]") {
  search::Request request{.circuits = {compile::builtin_circuit("simon32-64", {{"rounds", "8"}})},
                          .rows = 1 << 20};
  const Parameters free = drivers::search_parameters(request).parameters;
  CHECK((free.shape().is_split() && free.slots() == free.shape().dimension));
  request.cyclotomic_index = 196611;
  CHECK(drivers::search_parameters(request).parameters.slots() == 4096);
}
