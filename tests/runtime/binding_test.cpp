#include "compile/binding.h"

#include "support/catch.h"
#include "support/circuits.h"
#include "support/refusal.h"

using namespace hetool;
using compile::Source;

namespace {

Source source(const std::string& column, std::size_t rows, bool skipped = false) {
  return {column + ".ct", "", rows, skipped, {{test::bits_column(column)}}};
}

compile::Binding binding_of(const std::vector<Source>& sources) {
  return compile::bind(test::repeated_product(1), {}, sources, 0).binding;
}

test::Refusal refusal_of(const std::vector<Source>& sources) {
  return test::refusal_of([&] { return binding_of(sources); });
}

}  // namespace

TEST_CASE("inputs are found by name, and one row pairs with all") {
  const compile::Binding binding = binding_of({source("Y", 7, true), source("other", 3), source("x", 1)});
  CHECK((binding.inputs[0].source == 2 && binding.inputs[1].source == 0));
  CHECK((binding.rows == 7 && binding.rows_skipped));
}

TEST_CASE("inputs that do not pair up are refused") {
  CHECK(refusal_of({source("x", 7), source("y", 8)}).mentions("x.ct has 7 rows, but y.ct has 8"));
  CHECK(refusal_of({source("x", 7), source("y", 7, true)}).mentions("--skip-missing"));
  CHECK(refusal_of({source("x", 7), source("y", 1, true)}).mentions("--skip-missing"));
  CHECK(refusal_of({source("x", 7)}).mentions("needs a column \"y\""));
  CHECK(refusal_of({source("x", 7), source("y", 7), source("X", 7)}).mentions("both have it"));
  CHECK(refusal_of({source("x", 7), {"y.ct", "", 7, false, {{test::bits_column("y", 2)}}}})
            .mentions("takes bool, found u2"));
}
