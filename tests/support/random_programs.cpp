#include "support/random_programs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>

#include "table/numbers/range.h"

namespace hetool::test {
namespace {

using Integer = const mpz_class&;

/// Wider values are cast, so that a variance fits 128 bits.
constexpr std::size_t kWidestValue = 40;
constexpr std::array<const char*, 3> kWords{"red", "green", "blue"};

struct Formula {
  std::string text;
  Numbers values;
  /// No value that its columns' types allow has more.
  std::size_t bits = 0;
};

mpz_class wrapped(Integer value, std::size_t bits, bool is_signed) {
  const mpz_class size = mpz_class(1) << bits;
  const mpz_class offset = is_signed ? mpz_class(size / 2) : 0;
  return ((value + offset) % size + size) % size - offset;
}

mpz_class truth(bool holds) { return holds ? 1 : 0; }

mpz_class floor_quotient(Integer a, Integer b) {
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  return quotient;
}

struct Binary {
  const char* pattern;
  mpz_class (*apply)(Integer, Integer);
};

// clang-format off
constexpr std::array<Binary, 16> kBinaries{{
    {"({} * {})", [](Integer a, Integer b) -> mpz_class { return a * b; }},
    {"({} + {})", [](Integer a, Integer b) -> mpz_class { return a + b; }},
    {"({} - {})", [](Integer a, Integer b) -> mpz_class { return a - b; }},
    {"({} & {})", [](Integer a, Integer b) -> mpz_class { return a & b; }},
    {"({} | {})", [](Integer a, Integer b) -> mpz_class { return a | b; }},
    {"({} ^ {})", [](Integer a, Integer b) -> mpz_class { return a ^ b; }},
    {"min({}, {})", [](Integer a, Integer b) { return a < b ? a : b; }},
    {"max({}, {})", [](Integer a, Integer b) { return a < b ? b : a; }},
    {"({} < {})", [](Integer a, Integer b) { return truth(a < b); }},
    {"({} <= {})", [](Integer a, Integer b) { return truth(a <= b); }},
    {"({} > {})", [](Integer a, Integer b) { return truth(a > b); }},
    {"({} >= {})", [](Integer a, Integer b) { return truth(a >= b); }},
    {"({} == {})", [](Integer a, Integer b) { return truth(a == b); }},
    {"({} != {})", [](Integer a, Integer b) { return truth(a != b); }},
    {"({} && {})", [](Integer a, Integer b) { return truth(a != 0 && b != 0); }},
    {"({} || {})", [](Integer a, Integer b) { return truth(a != 0 || b != 0); }}}};
// clang-format on

class Generator {
 public:
  Generator(std::size_t seed, SampleSize size, std::size_t rows) : random_(seed), size_(size), rows_(rows) {
    std::mt19937_64 cells(seed + rows);
    const auto declare = [&](const char* name, const std::string& type) {
      sample_.text += fmt::format("input {}: {}\n", name, type);
      sample_.specs.push_back({name, ColumnType::parse(type)});
      sample_.columns.push_back(draw_column(sample_.specs.back().type, rows, cells));
    };
    declare("a", fmt::format("u{}", 1 + below(size.column_bits)));
    declare("b", fmt::format("i{}", 2 + below(size.column_bits - 1)));
    declare("c", fmt::format("i{}", size.column_bits));
    declare("flag", "bool");
    declare("colour", fmt::format("enum[{}]", fmt::join(kWords, ",")));
  }

  Sample run(std::size_t shape) && {
    const Formula x = draw(size_.nesting);
    const Formula y = draw(size_.nesting - 1);
    if (shape == 0) {
      add_by_row("x", x.text, [&](std::size_t row) { return x.values[row]; });
      add_by_row("y", y.text, [&](std::size_t row) { return y.values[row]; });
      add_by_row("nothing", fmt::format("{0} - {0} + 0 * b", x.text), [](std::size_t) { return 0; });
    } else if (shape == 3) {
      const mpq_class mean = aggregates(y, {})[1].value();
      add_by_row("x", fmt::format("{} - mean({})", x.text, y.text),
                 [&](std::size_t row) -> mpq_class { return x.values[row] - mean; });
      add_by_row("y", "a * count() - b", [&](std::size_t row) -> mpz_class {
        return sample_.columns[0][row] * rows_ - sample_.columns[1][row];
      });
    } else {
      add_summary(x, y, shape == 2);
    }
    return std::move(sample_);
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  template <typename Value>
  void add_by_row(const char* name, const std::string& text, Value value) {
    sample_.text += fmt::format("output {} = {}\n", name, text);
    Rationals& column = sample_.expected.emplace_back();
    for (std::size_t row = 0; row < rows_; ++row) column.emplace_back(value(row));
  }

  /// The sum, mean, variance and count, of all rows or of those with one colour.
  [[nodiscard]] Rationals aggregates(const Formula& formula, std::optional<std::size_t> colour) const {
    Numbers values;
    for (std::size_t row = 0; row < rows_; ++row)
      if (!colour || sample_.columns[4][row] == *colour) values.push_back(formula.values[row]);
    mpq_class sum;
    for (Integer value : values) sum += value;
    if (values.empty()) return {sum, {}, {}, 0};
    const mpq_class mean = sum / values.size();
    mpq_class squares;
    for (Integer value : values) squares += (value - mean) * (value - mean);
    return {sum, mean, squares / values.size(), values.size()};
  }

  void add_summary(const Formula& x, const Formula& y, bool grouped) {
    sample_.text += fmt::format("s = sum({0}){2}\nm = mean({0}){2}\nv = var({1}){2}\nn = count(){2}\n",
                                x.text, y.text, grouped ? " by colour" : "");
    sample_.expected.resize(grouped ? 5 : 4);
    for (std::size_t colour = 0; colour < (grouped ? kWords.size() : 1); ++colour) {
      const std::optional<std::size_t> group = grouped ? std::optional(colour) : std::nullopt;
      Rationals row = aggregates(x, group);
      row[2] = aggregates(y, group)[2];
      if (grouped) row.insert(row.begin(), colour);
      for (std::size_t column = 0; column < row.size(); ++column)
        sample_.expected[column].push_back(row[column]);
    }
  }

  static Formula mapped(Formula formula, std::string text, std::size_t bits,
                        const std::function<mpz_class(Integer)>& apply) {
    for (mpz_class& value : formula.values) value = apply(value);
    return {std::move(text), std::move(formula.values), bits};
  }

  static Formula cast(const Formula& x, std::size_t bits, bool is_signed) {
    return mapped(x, fmt::format("{}{}({})", is_signed ? 'i' : 'u', bits, x.text), bits,
                  [=](Integer value) { return wrapped(value, bits, is_signed); });
  }

  Formula draw_leaf() {
    const std::size_t choice = below(10);
    if (choice < 8) {
      const std::size_t column = choice == 7 ? 3 : choice % 3;
      return {sample_.specs[column].name, sample_.columns[column], sample_.specs[column].type.bits};
    }
    const std::size_t word = below(kWords.size());
    if (choice == 8)
      return mapped({"", sample_.columns[4]}, fmt::format("(colour == \"{}\")", kWords.at(word)), 1,
                    [word](Integer colour) { return truth(colour == word); });
    const long constant = static_cast<long>(below(19)) - 9;
    return {fmt::format("({})", constant), Numbers(rows_, constant), 4};
  }

  Formula draw_unary(const Formula& x) {
    const std::size_t k = below(4);
    const std::size_t bits = 2 + below(size_.column_bits + 2);
    const bool is_signed = below(2) == 0;
    const long divisor = static_cast<long>(1 + below(9)) * (is_signed ? -1 : 1);
    switch (below(10)) {
      case 8:
        return mapped(x, fmt::format("({} // {})", x.text, divisor), x.bits,
                      [=](Integer a) { return floor_quotient(a, divisor); });
      case 9:
        return mapped(x, fmt::format("({} % {})", x.text, divisor), 4,
                      [=](Integer a) -> mpz_class { return a - divisor * floor_quotient(a, divisor); });
      case 0:
        return mapped(x, fmt::format("(-{})", x.text), x.bits, [](Integer a) -> mpz_class { return -a; });
      case 1:
        return mapped(x, fmt::format("(!{})", x.text), 1, [](Integer a) { return truth(a == 0); });
      case 2:
        return mapped(x, fmt::format("abs({})", x.text), x.bits,
                      [](Integer a) -> mpz_class { return abs(a); });
      case 3:
        return mapped(x, fmt::format("({} << {})", x.text, k), x.bits + k,
                      [k](Integer a) -> mpz_class { return a << k; });
      case 4:
        return mapped(x, fmt::format("({} >> {})", x.text, k), x.bits,
                      [k](Integer a) -> mpz_class { return a >> k; });
      case 5:
        return mapped(x, fmt::format("pow({}, 2)", x.text), 2 * x.bits,
                      [](Integer a) -> mpz_class { return a * a; });
      case 6:
        return mapped(x, fmt::format("(~{})", cast(x, bits, is_signed).text), bits,
                      [=](Integer a) { return wrapped(-1 - a, bits, is_signed); });
      default:
        return cast(x, bits, is_signed);
    }
  }

  Formula draw_operation(int nesting) {
    const std::size_t choice = below(32);
    Formula x = draw(nesting - 1);
    if (choice < 7) return draw_unary(x);
    const Formula y = draw(nesting - 1);
    if (choice < 10) {
      const Formula condition = draw(nesting - 1);
      for (std::size_t row = 0; row < rows_; ++row)
        if (condition.values[row] == 0) x.values[row] = y.values[row];
      return {fmt::format("({} ? {} : {})", condition.text, x.text, y.text), x.values,
              std::max(x.bits, y.bits)};
    }
    if (choice == 10) {
      const bool left = below(2) == 0;
      const Formula amount = cast(y, 2, false);
      for (std::size_t row = 0; row < rows_; ++row)
        if (left)
          x.values[row] <<= amount.values[row].get_ui();
        else
          x.values[row] >>= amount.values[row].get_ui();
      return {fmt::format("({} {} {})", x.text, left ? "<<" : ">>", amount.text), x.values, x.bits + 3};
    }
    const Binary& binary = kBinaries.at(below(2) == 0 ? below(3) : below(kBinaries.size()));
    for (std::size_t row = 0; row < rows_; ++row) x.values[row] = binary.apply(x.values[row], y.values[row]);
    return {fmt::format(fmt::runtime(binary.pattern), x.text, y.text), x.values,
            &binary == kBinaries.data() ? x.bits + y.bits : std::max(x.bits, y.bits) + 1};
  }

  Formula draw(int nesting) {
    const Formula formula = nesting <= 0 ? draw_leaf() : draw_operation(nesting);
    return formula.bits > kWidestValue ? cast(formula, kWidestValue / 2, true) : formula;
  }

  std::mt19937_64 random_;
  SampleSize size_;
  std::size_t rows_;
  Sample sample_;
};

mpz_class read_integer(const Column& column, std::size_t row, std::size_t first, std::size_t bits,
                       bool is_signed) {
  mpz_class value;
  for (std::size_t bit = 0; bit < bits; ++bit)
    if ((column.planes[first + bit][row / 64] >> (row % 64) & 1) != 0) mpz_setbit(value.get_mpz_t(), bit);
  return wrapped(value, bits, is_signed);
}

}  // namespace

Sample draw_sample(std::size_t seed, SampleSize size, std::size_t rows) {
  return Generator(seed, size, rows).run(seed % 4);
}

Numbers draw_column(const ColumnType& type, std::size_t rows, std::mt19937_64& random) {
  const Range range = Range::of(type);
  Numbers values{range.highest, range.lowest};
  if (random() % 2 == 0) std::swap(values[0], values[1]);
  while (values.size() < rows) {
    const mpz_class high = mpz_class(random()) << 64;
    const mpz_class any = range.lowest + (high | random()) % range.size();
    const mpz_class end = values[random() % 2];
    values.push_back(random() % 4 == 0 ? end : any);
  }
  values.resize(rows);
  return values;
}

Table table_of(const std::vector<ColumnSpec>& specs, const std::vector<Numbers>& columns) {
  Table table = blank_table(specs, columns[0].size());
  for (std::size_t column = 0; column < specs.size(); ++column)
    for (std::size_t row = 0; row < table.rows; ++row)
      for (std::size_t bit = 0; bit < specs[column].type.bits; ++bit)
        table.columns[column].planes[bit][row / 64] |=
            static_cast<Word>(mpz_tstbit(columns[column][row].get_mpz_t(), bit)) << (row % 64);
  return table;
}

std::vector<Rationals> values_of(const Table& table) {
  std::vector<Rationals> columns;
  for (const Column& column : table.columns) {
    const ColumnType& type = column.spec.type;
    Rationals& values = columns.emplace_back();
    for (std::size_t row = 0; row < table.rows; ++row) {
      if (!type.is_fraction()) {
        values.emplace_back(read_integer(column, row, 0, type.bits, type.is_signed()));
        continue;
      }
      const mpq_class numerator = read_integer(column, row, 0, kMaxIntegerBits, true);
      const mpz_class denominator = read_integer(column, row, kMaxIntegerBits, kMaxIntegerBits, true);
      values.push_back(denominator == 0 ? std::nullopt : std::optional<mpq_class>(numerator / denominator));
    }
  }
  return columns;
}

}  // namespace hetool::test
