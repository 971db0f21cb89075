#include <algorithm>
#include <cmath>
#include <tuple>

#include "drivers/ckks/lower/absolute_value.h"
#include "drivers/ckks/lower/approximation.h"
#include "drivers/ckks/lower/lowering.h"
#include "language/syntax/parser.h"
#include "params/forms.h"
#include "support/catch.h"
#include "support/refusal.h"

using namespace hetool;

namespace {

ckks::Circuit lowered_reals(const std::string& text, int function_bits = 20) {
  const language::Query program = language::parse(
      "-e", "input x, y: real[-1,1]; input w: real[1,100]; input n: u8;" + text, language::Inputs::declared);
  const auto find_column = [](const std::string& name, const std::optional<ColumnType>& type) {
    return language::InputColumn{{name, type.value()}, Encoding{fresh_form(type.value(), false)}};
  };
  return ckks::lower(language::analyse(program, {find_column, {100, 100}}), {function_bits});
}

}  // namespace

TEST_CASE("decimals are read and printed digit for digit") {
  for (const std::string text :
       {"0", "-12.500", "0.00012", "123456789012345678901234567890.123", "12e2", "-5e-30"})
    CHECK(Decimal::unpack(Decimal::parse(text).value().pack()).to_string() == text);
  CHECK(Decimal::parse("+,5E+3", ',').value().shortest().to_string() == "500");
  for (const char* text : {"", ".", "-", "1e", "e5", "1.2.3", "1,5", "inf", "nan", "0x10", "1 "})
    CHECK_FALSE(Decimal::parse(text));
  CHECK(Decimal::of(Real(-2) / 3, -4).to_string() == "-0.6667");
  CHECK(Interval{0.012, 0.611}.type(1).to_string() == "real[0.01,0.7]");
  CHECK(Interval{-3, 1999}.type(1).to_string() == "real[-1000,2000]");
  CHECK(Interval{0, 1}.type(1).to_string() == "real[0,1]");
  CHECK(Interval{7, 7}.type(1).to_string() == "real[7,8]");
}

TEST_CASE("an approximation is within its error, and no closer than it has to be") {
  using language::RealFunction;
  const std::vector<std::tuple<RealFunction, Interval, double (*)(double)>> cases{
      {RealFunction::inv, {-100, -1}, [](double x) { return 1 / x; }},
      {RealFunction::exp, {-3, 5}, [](double x) { return std::exp(x); }},
      {RealFunction::log, {0.01, 10}, [](double x) { return std::log(x); }},
      {RealFunction::sqrt, {0, 1}, [](double x) { return std::sqrt(x); }},
      {RealFunction::sigmoid, {-40, 16}, [](double x) { return 1 / (1 + std::exp(-x)); }},
      {RealFunction::tanh, {-4, 4}, [](double x) { return std::tanh(x); }}};
  for (const auto& [function, range, exact] : cases) {
    const ckks::Approximation series =
        ckks::approximate(function, range, function == RealFunction::sqrt ? 1e-2 : 1e-8);
    double largest = 0;
    for (int step = 0; step <= 2000; ++step) {
      const double angle = std::acos(-1.0) * step / 2000;
      double sum = 0;
      for (std::size_t k = 0; k < series.coefficients.size(); ++k)
        sum += series.coefficients[k].to_double() * std::cos(static_cast<double>(k) * angle);
      largest = std::max(
          largest, std::abs(sum - exact((range.centre() + range.radius() * std::cos(angle)).to_double())));
    }
    CAPTURE(language::name_of(function));
    CHECK(largest <= series.error.to_double() + 1e-12);
    CHECK(largest >= series.error.to_double() / 4);
  }
}

TEST_CASE("the series for abs is within its error, wherever its kink lies") {
  for (const Interval& range :
       {Interval{-1, 1}, Interval{-3, 40}, Interval{-1e9, 1}, Interval{2, 5}, Interval{-5, 0}})
    for (const std::optional<Real>& share : {std::optional<Real>(), std::optional<Real>(0.05)}) {
      const ckks::Approximation series =
          ckks::approximate_absolute(range, share ? std::optional(*share * range.radius()) : share);
      const double kink = std::clamp((-range.centre() / range.radius()).to_double(), -1.0, 1.0);
      double largest = 0;
      for (int step = -1; step <= 300; ++step) {
        const double angle = step < 0 ? std::acos(kink) : std::acos(-1.0) * step / 300;
        double sum = 0;
        for (std::size_t k = 0; k < series.coefficients.size(); ++k)
          sum += series.coefficients[k].to_double() * std::cos(static_cast<double>(k) * angle);
        largest = std::max(
            largest, std::abs(sum - abs(range.centre() + range.radius() * std::cos(angle)).to_double()));
      }
      CAPTURE(range.to_string(), series.coefficients.size());
      CHECK(largest <= (series.error + 1e-12 * range.magnitude()).to_double());
      CHECK(series.error <= share.value_or(0x1p-10) * range.radius());
    }
}

TEST_CASE("polynomials have the least depth") {
  for (int bits = 4; bits < 40; bits += 3) {
    const Interval range{1, 100};
    const std::size_t terms =
        ckks::approximate(language::RealFunction::inv, range,
                          language::image(language::RealFunction::inv, range).radius() * std::exp2(-bits))
            .coefficients.size();
    const ckks::Circuit circuit = lowered_reals("z = 3 / w + 1", bits);
    CHECK(circuit.depth() == static_cast<std::size_t>(std::ceil(std::log2(terms))));
    CHECK(static_cast<double>(circuit.multiplications()) <= 3 * std::sqrt(terms) + 4);
  }
  CHECK(lowered_reals("z = 0.5 * x * y - 3 * w * x + y").depth() == 1);
  CHECK(lowered_reals("z = var(x)").depth() == 2);
}

TEST_CASE("what reals cannot do is refused, with its place") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"z = 1 / x", "pole at 0, and here the range is [-1, 1]"},
      {"z = inv(w - 1)", "pole at 0"},
      {"z = log(x * x)", "pole at 0"},
      {"z = sqrt(x)", "below 0"},
      {"z = x < y", "a real number"},
      {"z = x < 0.5", "decimal["},
      {"z = x % 2", "a real number"},
      {"z = u8(w)", "a real number"},
      {"z = x ? 1 : 2", "a real number"},
      {"z = pow(x, 0.5)", "a whole number"},
      {"z = exp(w * w)", "the limit"},
      {"z = x / mean(y)", "no row can use one"},
      {"z = sum(x / sum(y))", "no row can use one"},
      {"z = sum(x) / sum(y) > 1", "once it is decrypted"},
      {"z = n // 0", "divides by 0"},
      {"input v: real[2,1]; z = v", "from a lower to a higher"}};
  for (const auto& [text, words] : mistakes) {
    const test::Refusal refusal = test::refusal_of([&source = text] { return lowered_reals(source); });
    CAPTURE(text, refusal.text);
    CHECK((refusal.code == ExitCode::bad_input && refusal.mentions(words) && refusal.mentions("-e:1:")));
  }
}
