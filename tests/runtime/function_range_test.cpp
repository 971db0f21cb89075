#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "csv/table_reader.h"
#include "drivers/ckks/lower/approximation.h"
#include "language/syntax/parser.h"
#include "runtime/clear_evaluation.h"
#include "runtime/workbench.h"
#include "search/request.h"
#include "support/catch.h"

using namespace hetool;

namespace {

/// MPFR itself, at a precision that no range here can use up.
class Exact {
 public:
  explicit Exact(const std::string& text = "0") {
    mpfr_init2(value_, 3000), mpfr_set_str(value_, text.c_str(), 10, MPFR_RNDN);
  }
  Exact(const Exact& other) : Exact() { mpfr_set(value_, other.value_, MPFR_RNDN); }
  Exact& operator=(const Exact&) = delete;
  ~Exact() { mpfr_clear(value_); }

  [[nodiscard]] Exact then(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) const {
    Exact result;
    function(result.value_, value_, MPFR_RNDN);
    return result;
  }
  [[nodiscard]] Exact then(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t),
                           const Exact& other) const {
    Exact result;
    function(result.value_, value_, other.value_, MPFR_RNDN);
    return result;
  }
  [[nodiscard]] Real rounded() const { return Real(value_); }

 private:
  mpfr_t value_{};
};

Exact exact_sigmoid(const Exact& x) {
  return Exact("1").then(mpfr_div, x.then(mpfr_neg).then(mpfr_exp).then(mpfr_add, Exact("1")));
}

struct Shape {
  const char* text;
  bool needs_positive;
  Exact (*exact)(const Exact&);
};

/// The first are the functions by themselves, in the order of `language::RealFunction`.
const std::vector<Shape>& shapes() {
  static const std::vector<Shape> all{
      {"1 / x", true, [](const Exact& x) { return Exact("1").then(mpfr_div, x); }},
      {"exp(x)", false, [](const Exact& x) { return x.then(mpfr_exp); }},
      {"log(x)", true, [](const Exact& x) { return x.then(mpfr_log); }},
      {"sqrt(x)", true, [](const Exact& x) { return x.then(mpfr_sqrt); }},
      {"sigmoid(x)", false, exact_sigmoid},
      {"tanh(x)", false, [](const Exact& x) { return x.then(mpfr_tanh); }},
      {"sin(x)", false, [](const Exact& x) { return x.then(mpfr_sin); }},
      {"cos(x)", false, [](const Exact& x) { return x.then(mpfr_cos); }},
      {"abs(x)", false, [](const Exact& x) { return x.then(mpfr_abs); }},
      {"exp(-x * x)", false, [](const Exact& x) { return x.then(mpfr_sqr).then(mpfr_neg).then(mpfr_exp); }},
      {"exp(-x)", true, [](const Exact& x) { return x.then(mpfr_neg).then(mpfr_exp); }},
      {"sigmoid(x - 10)", true, [](const Exact& x) { return exact_sigmoid(x.then(mpfr_sub, Exact("10"))); }},
      {"pow(x, 9)", false, [](const Exact& x) { return x.then(mpfr_pow, Exact("9")); }},
      {"(1 - tanh(x)) * 1e55", true,
       [](const Exact& x) {
         return Exact("1").then(mpfr_sub, x.then(mpfr_tanh)).then(mpfr_mul, Exact("1e55"));
       }},
      {"(x + 1e29) * (x + 1e29) - 1e58 - 2e29 * x", false, [](const Exact& x) { return x.then(mpfr_sqr); }},
      {"(0.1 * x + 1e59) - 1e59", false, [](const Exact& x) { return x.then(mpfr_div, Exact("10")); }}};
  return all;
}

struct Draw {
  Decimal low;
  Decimal high;
  /// The ends, their neighbours, values near 0 and a spread.
  std::vector<Decimal> points;
};

/// Half of the sizes are everyday ones, and the others go from the least to the largest that a type takes.
Decimal draw_size(test::Random& random) {
  const int exponent =
      random() % 2 == 0 ? static_cast<int>(random() % 7) - 3 : static_cast<int>(random() % 119) - 60;
  return {static_cast<SignedDoubleWord>(1 + random() % 99), exponent};
}

Draw draw_range(bool is_positive, test::Random& random) {
  Real low = draw_size(random).value();
  Real high = draw_size(random).value();
  const std::size_t form = random() % 4;
  if (form == 0 || low == high) high = low * (1 + std::pow(10.0, 1 - static_cast<double>(random() % 7)));
  if (high < low) std::swap(low, high);
  if (form == 1 && random() % 2 == 0) low = 0;
  if (!is_positive && form >= 2) low = form == 2 ? -high : -low;
  if (!is_positive && random() % 2 == 0) low = -std::exchange(high, -low);
  const auto typed = [](const Real& value) {
    return Decimal::of(value, decimal_exponent_above(abs(value)) - 20).shortest();
  };
  Draw draw{typed(low), typed(std::min<Real>(high, 1e60))};
  const Interval range{draw.low.value(), draw.high.value()};
  std::vector<Real> values{0, 1, -1, 2, -3, 1e-9, -1e-30};
  for (const double share : {0.0, 1e-12, 1e-6, 1e-3, 0.1, 0.37, 0.5}) {
    values.push_back(range.lowest + 2 * range.radius() * share);
    values.push_back(range.highest - 2 * range.radius() * share);
  }
  for (const Real& value : values)
    if (range.holds(typed(value).value())) draw.points.push_back(typed(value));
  return draw;
}

Table table_of(const std::string& type, const std::vector<Decimal>& points) {
  std::string text = "x\n";
  for (const Decimal& point : points) text += point.to_string() + "\n";
  std::istringstream input(text);
  return csv::read_table(input, "t.csv", {.default_type = ColumnType::parse(type), .decimal_mark = '.'});
}

Decimal cell_at(const Table& table, std::size_t row) {
  return Decimal::unpack(ClearInput{table.columns.data(), table.rows}.value(row));
}

Real distance(const Decimal& cell, const Exact& exact) {
  return abs(Exact(cell.to_string()).then(mpfr_sub, exact).rounded());
}

/// Half a unit of the 17th digit or of the 15th decimal, whichever is less. A cell has 33 digits.
Real allowed_in_clear(const Real& exact) {
  return std::max(
      {std::min<Real>(abs(exact) * 5.1e-17, 5.1e-16), abs(exact) * 1e-32, Decimal{1, -400}.value()});
}

/// Calls `check` with so many programs, each with a table and its exact results.
template <typename Check>
void for_each_case(std::size_t count, Check check) {
  for (std::size_t seed = 0; seed < count; ++seed) {
    test::Random random(seed);
    const Shape& shape = shapes()[seed % shapes().size()];
    const Draw draw = draw_range(shape.needs_positive, random);
    const std::string type = fmt::format("real[{},{}]", draw.low.to_string(), draw.high.to_string());
    const std::string text = fmt::format("input x: {}; y = {}", type, shape.text);
    CAPTURE(seed, text);
    std::vector<Exact> exact;
    exact.reserve(draw.points.size());
    for (const Decimal& point : draw.points) exact.push_back(shape.exact(Exact(point.to_string())));
    check(language::parse("-e", text, language::Inputs::declared), table_of(type, draw.points), exact);
  }
}

}  // namespace

TEST_CASE("a series keeps its bound over the whole of any range, or is refused", "[long]") {
  std::size_t accepted = 0;
  for (std::size_t seed = 0; seed < 1200; ++seed) {
    test::Random random(seed);
    const auto function = static_cast<language::RealFunction>(seed % 8);
    const Shape& shape = shapes()[seed % 8];
    const Draw draw = draw_range(shape.needs_positive, random);
    const Interval range{draw.low.value(), draw.high.value()};
    const int bits = 4 + static_cast<int>(random() % 60);
    CAPTURE(seed, shape.text, range.to_string(), bits);
    ckks::Approximation series;
    if (!succeeds([&] {
          const Interval values = language::image(function, range);
          if (values.magnitude() > kLargestReal || values.magnitude() < 1e-300)
            throw Error(ExitCode::bad_input, "no program");
          return series = ckks::approximate(function, range, values.radius() * Real::scaled(1, -bits));
        }))
      continue;
    ++accepted;
    for (const Decimal& point : draw.points) {
      // Clenshaw's recurrence.
      const Real x = (point.value() - range.centre()) / range.radius();
      Real next;
      Real sum;
      for (std::size_t k = series.coefficients.size(); k-- > 1;)
        next = std::exchange(sum, series.coefficients[k] + 2 * x * sum - next);
      CAPTURE(point.to_string());
      CHECK(abs(series.coefficients[0] + x * sum - next - shape.exact(Exact(point.to_string())).rounded()) <=
            series.error);
    }
  }
  CHECK(accepted > 350);
}

TEST_CASE("in the clear every digit is right, whatever range is declared", "[long]") {
  std::size_t accepted = 0;
  for_each_case(
      520, [&](const language::Query& program, const Table& table, const std::vector<Exact>& exact) {
        std::vector<engine::Input> inputs;
        inputs.push_back({"t.csv", "", table, true});
        Table result;
        if (!succeeds([&] { return result = runtime::evaluate_in_clear(program, {}, inputs, 0); })) return;
        ++accepted;
        for (std::size_t row = 0; row < exact.size(); ++row) {
          CAPTURE(cell_at(table, row).to_string(), cell_at(result, row).to_string());
          CHECK(distance(cell_at(result, row), exact[row]) <= allowed_in_clear(exact[row].rounded()));
        }
      });
  CHECK(accepted > 380);
}

TEST_CASE("in the clear a variance does not depend on the declared range") {
  const language::Query program =
      language::parse("-e", "v = var(x); s = sqrt(var(x)); z = sqrt(var(0.1 * x - x / 10 + 0.3))",
                      language::Inputs::from_files);
  for (const char* type : {"real[0,1e-20]", "real[0,1e29]", "real[-1e29,1]"}) {
    std::vector<engine::Input> inputs;
    inputs.push_back({"t.csv", "", table_of(type, {{1, -30}, {4, -30}}), true});
    Table result = runtime::evaluate_in_clear(program, {}, inputs, 0);
    for (const char* expected : {"225e-62", "15e-31", "0"}) {
      CHECK(cell_at(result, 0).to_string() == expected);
      result.columns.erase(result.columns.begin());
    }
  }
}

TEST_CASE("an encrypted function is within its bound and its last digit, or is refused", "[long]") {
  // HETOOL_TEST_PROGRAMS asks for a longer run.
  const char* asked = std::getenv("HETOOL_TEST_PROGRAMS");
  std::size_t drawn = 0;
  std::size_t accepted = 0;
  for_each_case(
      asked != nullptr ? std::stoul(asked) : 104,
      [&](const language::Query& program, const Table& table, const std::vector<Exact>& exact) {
        // The ring is far too small to be secure.
        const int precision = std::array{20, 4, 40}.at(drawn++ % 3);
        const search::Request request{
            .circuits = {program}, .precision = {precision}, .security_bits = 1, .ring_dimension = 1024};
        std::optional<test::Workbench> bench;
        if (!succeeds([&] { bench.emplace(request); })) return;
        ++accepted;
        bench->encrypt(table, "x");
        bench->evaluate(program, {"x"}, {}, "y");
        const Table result = bench->decrypt("y").table;
        const double bound = bench->error_bound("y");
        CHECK(bound <= std::exp2(-precision));
        for (std::size_t row = 0; row < exact.size(); ++row) {
          const Decimal cell = cell_at(result, row);
          CAPTURE(cell_at(table, row).to_string(), cell.to_string(), bound);
          CHECK(distance(cell, exact[row]) <= std::min<Real>(bound, Decimal{1, cell.exponent}.value()));
        }
      });
  if (asked != nullptr) WARN(accepted << " of " << drawn << " were accepted");
  CHECK(3 * accepted > drawn);
}
