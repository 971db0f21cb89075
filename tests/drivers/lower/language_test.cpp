
#include "compile/integers/lowering.h"
#include "language/interpret/interpreter.h"
#include "language/syntax/parser.h"
#include "params/forms.h"
#include "support/catch.h"
#include "support/random_programs.h"
#include "support/refusal.h"

using namespace hetool;

namespace {

/// Each column is named after its type, but for any ending that tells two apart.
language::Catalog named_by_type(bool as_bits) {
  const auto find_column = [as_bits](const std::string& name, const std::optional<ColumnType>& declared) {
    const ColumnType type = declared ? *declared : ColumnType::parse(name.substr(0, name.find('_')), 65537);
    return language::InputColumn{{name, type}, Encoding{fresh_form(type, as_bits)}};
  };
  return {find_column, {1000, 1000}, 65537};
}

language::Query parsed(const std::string& text) {
  return language::parse("-e", text, language::Inputs::from_files);
}

Circuit lowered(const std::string& text, int modulus = 0) {
  const language::Query program = parsed(text);
  return integers::lower(language::analyse(program, named_by_type(true)), {modulus}).circuit;
}

std::string result_type(const std::string& expression) {
  const language::Query program = parsed("y = " + expression);
  return language::analyse(program, named_by_type(false)).outputs[0].spec.type.to_string();
}

mpq_class constant(const std::string& expression) {
  const language::Query program = parsed("y = " + expression);
  const language::Analysis analysis = language::analyse(program, named_by_type(false));
  return test::values_of(language::Interpreter(analysis, {}, 1000).outputs())[0][0].value();
}

test::Refusal refusal_of_program(const std::string& text) {
  test::Refusal refusal = test::refusal_of([&] { return lowered(text); });
  CHECK(refusal.code == ExitCode::bad_input);
  return refusal;
}

}  // namespace

TEST_CASE("operators have C's precedence") {
  CHECK(constant("2 + 3 * 4 - 5 - 6") == 3);
  CHECK(constant("1 << 2 + 1 << 1") == 16);
  CHECK(constant("0x1 | 0x6 ^ 0x3 & 0x5") == 7);
  CHECK(constant("-7 >> 1") == -4);
  CHECK(constant("1 || 0 && 0") == 1);
  CHECK(constant("3 < 1 << 2 && !0") == 1);
  CHECK(constant("0 ? 1 : 0 ? 2 : 3") == 3);
  CHECK(constant("~u4(5) + ~i4(5) + ~5") == -2);
  CHECK(constant("i8(200) + u8(-1)") == 199);
  CHECK(constant("u8(hex8(0x81) << 1)") == 2);
  CHECK(constant("min(4, -2, 7) * max(1, 3) + abs(-9) + pow(2, 10)") == 1027);
  CHECK(constant("mod(-1) * 2") == 65535);
}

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
  CHECK(result_type("hex12 ^ 0xf0") == "hex12");
  CHECK(result_type("0 * mod + u8") == "mod");
  CHECK(result_type("pow(mod, 0x10000000000000001)") == "mod");
  CHECK(result_type("sum(u8)") == "u18");
  CHECK(result_type("u8 - mean(u8)") == "fraction");
  CHECK(result_type("u8 < 9 ? \"low\" : \"high\"") == "enum[low,high]");
}

TEST_CASE("products have the least depth, and are made once") {
  CHECK(lowered("y = mod_a * mod_b * 3 * mod_c * mod_d").depth() == 2);
  CHECK(lowered("let p = mod_a * mod_b; let q = p * mod_c; y = q * mod_d").depth() == 2);
  CHECK(lowered("y = pow(mod, 65536)").depth() == 16);
  CHECK(lowered("y = pow(mod, 7)").depth() == 3);
  CHECK(lowered("y = 5 * pow(2, 9) * mod - 7").depth() == 0);
  CHECK(lowered("a = (u8 + 1) * i8; b = i8 * (1 + u8) + 2").multiplications() == 1);
  CHECK(lowered("let unused = u8 * i8; y = u8 + i8").multiplications() == 0);
}

TEST_CASE("comparators, adders and multipliers have logarithmic depth", "[long]") {
  CHECK(lowered("y = u32_a < u32_b", 2).depth() == 6);
  CHECK(lowered("y = u128_a < u128_b", 2).depth() == 8);
  CHECK(lowered("y = hex256_a == hex256_b", 2).depth() == 8);
  CHECK(lowered("y = u64_a + u64_b", 2).depth() == 7);
  CHECK(lowered("y = u32_a * u32_b", 2).depth() <= 15);
  CHECK(lowered("y = u64_a * u64_b", 2).depth() <= 18);
}

TEST_CASE("a chain of choices has logarithmic depth", "[long]") {
  const auto chain = [](const std::string& sign, int choices) {
    std::string text = "y = ";
    for (int index = 0; index < choices; ++index)
      text += "u8_a " + sign + " " + std::to_string(index * 37 % 251) + " ? " + std::to_string(index) + " : ";
    return text + "u8_b";
  };
  CHECK(lowered(chain("==", 64)).depth() <= 4);
  CHECK(lowered(chain("==", 150)).depth() <= 4);
  CHECK(lowered(chain("<", 150)).depth() <= 13);
}

TEST_CASE("a name is an input until a statement defines it") {
  const language::Query program = parsed("let x = X * x  # a square\r\n\ny = (x +\n z); z = y;");
  CHECK(program.undeclared_names() == std::vector<std::string>{"X", "z"});
  CHECK(program.statements.size() == 3);
}

TEST_CASE("a mistake is shown where it is") {
  CHECK(refusal_of_program("y = u8\nz = u8 * * 2")
            .mentions(
                "-e:2:10: expected a column, a number or \"(\", found \"*\"\n  z = u8 * * 2\n           ^"));
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"y = u8 ^ 2", "pow(x, K)"},
      {"y = 18 <= u8 <= 65", "18 <= age && age <= 65"},
      {"y = u8 & 1 == 0", "use parentheses"},
      {"y = 1.5.2 * u8", "a number"},
      {"y = (u8", "expected \")\""},
      {"y = total(u8)", "no function \"total\""},
      {"u8 * u8", "expected \"=\""},
      {"y = u8; Y = u8", "an output already"},
      {"y = hex8 + 1", "not a number"},
      {"y = mod < 3", "no size or bits"},
      {"y = ~(u8 + 1)", "cast it"},
      {"y = u8; z = sum(u8)", "the same rows"},
      {"y = sum(u8) by u8", "an enum or a bool"},
      {"y = sum(u8 > mean(u8))", "not compared"},
      {"input d: enum[a,b]; y = d == \"c\"", "\"c\" is not a word"},
      {"input d: enum[a,b]; y = d + 1", "a word of an enum"},
      {"input d: enum[a,A]; y = d", "twice"},
      {"", "an output"},
      {"let y = 1 # and no more", "an output"}};
  for (const auto& [text, words] : mistakes) {
    const test::Refusal refusal = refusal_of_program(text);
    CAPTURE(text, refusal.text);
    CHECK(refusal.mentions(words));
  }
}

TEST_CASE("a program past a limit is refused") {
  CHECK(refusal_of_program("y = u64_a * u64_b * 2").mentions("129 bits"));
  CHECK(refusal_of_program("y = pow(u8, 1000000000000)").mentions("the limit is 4096"));
  CHECK(refusal_of_program("y = 1 << u64").mentions("the limit is 4096"));
  CHECK(refusal_of_program("y = " + std::string(100000, '(')).mentions("nested"));
  CHECK(refusal_of_program("y = " + std::string(1400, '9')).mentions("4096 bits"));
  CHECK(refusal_of_program("y = u8(u2000_a * u2000_b)").mentions("gates"));
  std::string long_chain = "let x = mod;";
  for (int step = 0; step < 3000; ++step) long_chain += "let x = x * x + 1;";
  CHECK(refusal_of_program(long_chain + "y = x").mentions("in a row"));
}
