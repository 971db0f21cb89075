#include "circuit/clear.h"
#include "circuit/program/lowering.h"
#include "support/catch.h"
#include "support/refusal.h"

using namespace hetool;

namespace {

/// Each column is named after its type, but for any last letter that tells two apart.
Circuit lowered(const std::string& text) {
  return program::lower_to_integers(program::parse("-e", text), [](const program::Expression& name) {
    const ColumnType type = ColumnType::parse(name.name.substr(0, name.name.find('_')), 65537);
    return program::InputColumn{type, Range::of(type)};
  });
}

std::string result_type(const std::string& expression) {
  return lowered("y = " + expression).outputs()[0].spec.type.to_string();
}

}  // namespace

TEST_CASE("a result has the smallest type that holds it") {
  CHECK(result_type("u8_a * u8_b + u8_a") == "u16");
  CHECK(result_type("u8_a * u8_b + 511") == "u17");
  CHECK(result_type("u8_a - u8_b") == "i9");
  CHECK(result_type("-i8") == "i9");
  CHECK(result_type("i8 * i8") == "u15");
  CHECK(result_type("i8_a * i8_b") == "i16");
  CHECK(result_type("1 - bool") == "bool");
  CHECK(result_type("u64 - u64") == "bool");
  CHECK(result_type("u64_a * u64_b") == "u128");
  CHECK(result_type("hex12") == "hex12");
  CHECK(result_type("0 * mod + u8") == "mod");
  CHECK(result_type("pow(mod, 0x10000000000000001)") == "mod");
}

TEST_CASE("products have the least depth, and are made once") {
  CHECK(lowered("y = mod_a * mod_b * 3 * mod_c * mod_d").depth() == 2);
  CHECK(lowered("y = pow(mod, 65536)").depth() == 16);
  CHECK(lowered("y = pow(mod, 7)").depth() == 3);
  CHECK(lowered("y = 5 * pow(2, 9) * mod - 7").depth() == 0);
  CHECK(lowered("a = (u8 + 1) * i8; b = i8 * (1 + u8) + 2").multiplications() == 1);
}

TEST_CASE("a name is an input until a statement defines it") {
  const program::Program parsed =
      program::parse("-e", "let x = X * x  # a square\r\n\ny = (x +\n z); z = y;");
  CHECK(parsed.input_names() == std::vector<std::string>{"X", "z"});
  CHECK(parsed.statements.size() == 3);
}

TEST_CASE("a mistake is shown where it is") {
  const auto refusal_of = [](const std::string& text) {
    test::Refusal refusal = test::refusal_of([&] { return lowered(text); });
    CHECK(refusal.code == ExitCode::bad_input);
    return refusal;
  };
  CHECK(refusal_of("y = u8\nz = u8 * * 2")
            .mentions(
                "-e:2:10: expected a column, a number or \"(\", found \"*\"\n  z = u8 * * 2\n           ^"));
  CHECK(refusal_of("y = u8 ^ 2").mentions("pow(x, K)"));
  CHECK(refusal_of("y = 1.5 * u8").mentions("a whole number"));
  CHECK(refusal_of("y = (u8").mentions("expected \")\""));
  CHECK(refusal_of("y = sum(u8)").mentions("no function \"sum\""));
  CHECK(refusal_of("u8 * u8").mentions("expected \"=\""));
  CHECK(refusal_of("y = u8; Y = u8").mentions("an output already"));
  CHECK(refusal_of("y = hex8 + 1").mentions("not a number"));
  CHECK(refusal_of("y = u64_a * u64_b * 2").mentions("129 bits"));
  CHECK(refusal_of("y = pow(u8, 1000000000000)").mentions("the limit is 1024"));
  CHECK(refusal_of("y = " + std::string(100000, '(')).mentions("nested"));
  CHECK(refusal_of("y = " + std::string(400, '9')).mentions("1024 bits"));
  for (const char* empty : {"", "let y = 1", "# nothing"}) CHECK(refusal_of(empty).mentions("an output"));
}
