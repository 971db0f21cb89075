#include <algorithm>
#include <variant>

#include "drivers/ckks/lower/lowering.h"
#include "drivers/ckks/schedule/schedule.h"
#include "drivers/registry.h"
#include "language/syntax/parser.h"
#include "schemes/ckks/parameters.h"
#include "support/catch.h"

using namespace hetool;

namespace {

/// Parameters with three levels, and keys for means.
const ckks::Context& three_levels() {
  static const Parameters parameters = drivers::search_parameters({.depth = 3, .scheme = "ckks"}).parameters;
  return ckks::context_of(parameters);
}

ckks::Schedule planned_reals(const std::string& text, const compile::Demands& demands = {100, 1}) {
  const language::Query query =
      language::parse("-e", "input a, b, c, d: real[-1,1];" + text, language::Inputs::declared);
  const auto find_column = [](const std::string& name, const std::optional<ColumnType>& type) {
    return language::InputColumn{{name, type.value()}, Encoding{Form::whole}};
  };
  const language::Analysis analysis = language::analyse(query, {find_column, {demands.rows, demands.rows}});
  const std::vector<ckks::ColumnEstimate> fresh(analysis.inputs.size(),
                                                {ckks::fresh_estimate(three_levels(), false)});
  return ckks::make_schedule(ckks::lower(analysis, {20}), fresh, three_levels(), demands);
}

template <typename Operation>
std::vector<Operation> operations_of(const ckks::Schedule& schedule) {
  std::vector<Operation> found;
  for (const ckks::Step& step : schedule.steps)
    if (const auto* operation = std::get_if<Operation>(&step.operation)) found.push_back(*operation);
  return found;
}

}  // namespace

TEST_CASE("a sum of real products switches keys and rescales once") {
  const ckks::Schedule schedule = planned_reals("y = a * b + c * d + a * d");
  const auto sums = operations_of<ckks::op::Combine>(schedule);
  CHECK(std::ranges::count_if(sums, [](const ckks::op::Combine& sum) { return sum.method.has_value(); }) ==
        1);
  CHECK(schedule.outputs[0][0].level == three_levels().top_level() - three_levels().level_primes());
}

TEST_CASE("reals may use every level, and no more") {
  CHECK(planned_reals("y = pow(a, 8)").outputs[0][0].level == three_levels().base_level());
  CHECK_THROWS_AS(planned_reals("y = pow(a, 16)"), ckks::TooDeep);
}

TEST_CASE("the bound on a real's error grows with each product") {
  double last = ckks::fresh_estimate(three_levels(), false).deviation.total();
  for (const char* text : {"y = pow(a, 2)", "y = pow(a, 4)", "y = pow(a, 8)"}) {
    const double error = planned_reals(text).outputs[0][0].deviation.total();
    CHECK(error > last);
    last = error;
  }
}

TEST_CASE("means of one level share their rotations, however many batches there are") {
  const std::string text = "p = mean(a); q = mean(b); r = mean(c + d)";
  const ckks::Schedule few = planned_reals(text, {10 * three_levels().slots(), 10});
  const ckks::Schedule many = planned_reals(text, {1000 * three_levels().slots(), 1000});
  CHECK(operations_of<ckks::op::Average>(many).size() == 1);
  CHECK(operations_of<ckks::op::Pick>(many).size() == 3);
  CHECK(many.steps.size() == few.steps.size());
}

TEST_CASE("a mean that is used row by row begins another pass") {
  CHECK(planned_reals("y = a - mean(a)").sections.size() > planned_reals("y = mean(a)").sections.size());
}
