#include "compile/integers/bit_needs.h"

#include <climits>

#include "compile/integers/weight.h"
#include "language/syntax/parser.h"
#include "support/catch.h"

using namespace hetool;

namespace {

/// The names of the whole inputs that a program needs as bits, and "total" if it needs those of one.
std::string bits_needed_by(const std::string& text) {
  const language::Query query =
      language::parse("-e", "input a, b, c: u8;" + text, language::Inputs::declared);
  const auto find_column = [](const std::string& name, const std::optional<ColumnType>& type) {
    return language::InputColumn{{name, type.value()}, Encoding{Form::whole}};
  };
  const language::Analysis analysis = language::analyse(query, {find_column, {100, 100}});
  const integers::BitNeeds needs =
      integers::find_bit_needs(analysis, integers::result_forms(analysis, {}, {}));
  std::string names = needs.total ? "total" : "";
  for (const std::size_t input : needs.inputs) names += analysis.inputs[input].spec.name;
  return names;
}

}  // namespace

TEST_CASE("only what is compared or taken apart is needed bit by bit") {
  CHECK(bits_needed_by("y = a * b + c").empty());
  CHECK(bits_needed_by("y = a < b ? c : 0") == "ab");
  CHECK(bits_needed_by("y = sum(a + b > 7 ? c : 0)") == "ab");
  CHECK(bits_needed_by("y = (c >> 2) * a") == "c");
  CHECK(bits_needed_by("let unused = a < b; y = c").empty());
  CHECK(bits_needed_by("y = sum(a) > 5").starts_with("total"));
}

TEST_CASE("weights compute what GMP does, on both sides of a word's end") {
  std::vector<mpz_class> values;
  for (const mpz_class& centre :
       {mpz_class(0), mpz_class(LONG_MAX), mpz_class(LONG_MIN), mpz_class(1L << 32)})
    for (const int offset : {-2, -1, 0, 1, 2}) values.emplace_back(centre + offset);
  for (const mpz_class& a : values)
    for (const mpz_class& b : values) {
      CAPTURE(a, b);
      CHECK((integers::Weight(a) + b).value() == a + b);
      CHECK((integers::Weight(a) * b).value() == a * b);
      CHECK((integers::Weight(a) < integers::Weight(b)) == (a < b));
      if (b > 1) CHECK(integers::Weight(a).reduced(b).value() == least_residue(a, b));
    }
}
