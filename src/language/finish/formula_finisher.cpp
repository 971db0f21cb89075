#include "language/finish/formula_finisher.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "table/clear_input.h"

namespace hetool::language {
namespace {

/// A value whose digits make a smaller number than this is too coarse to be of much use.
constexpr int kLeastSignificant = 100;

Ball exactly(const mpq_class& value) {
  Ball ball(kCarefulBits);
  ball.assign(value);
  return ball;
}

Ball result_of(const Formula::Operation& operation, const std::vector<Ball>& values) {
  using Kind = Formula::Operation::Kind;
  Ball value = exactly(operation.kind == Kind::product ? 1 : operation.constant);
  Ball scratch(kCarefulBits);
  for (const auto& [operand, factor] : operation.terms) {
    if (operation.kind != Kind::product) {
      value.add(values[operand], factor, scratch);
      continue;
    }
    scratch = values[operand];
    for (unsigned long exponent = factor.get_num().get_ui(); exponent != 0; exponent /= 2) {
      if (exponent % 2 == 1) value.multiply(scratch);
      if (exponent > 1) scratch.multiply(Ball(scratch));
    }
  }
  if (operation.kind == Kind::function) value.apply(operation.function);
  return value;
}

class FormulaFinisher {
 public:
  FormulaFinisher(const Opening& opened, const Finish& finish, const std::string& origin)
      : finish_(finish), origin_(origin), values_(cell_values(opened, finish)) {}

  Finished run() && {
    const Formula& formula = finish_.formula.value();
    for (const Formula::Operation& operation : formula.operations)
      values_.push_back(result_of(operation, values_));
    Table& table = finished_.table = {formula.results[0].values.size()};
    for (const Formula::Result& result : formula.results) {
      Column column =
          std::move(blank_table({{finish_.names[table.columns.size()], result.type}}, table.rows).columns[0]);
      result.type.is_real() ? store_reals(column, result) : store_integers(column, result);
      table.columns.push_back(std::move(column));
    }
    return std::move(finished_);
  }

 private:
  void store_integers(Column& column, const Formula::Result& result) const {
    const std::size_t bits = std::min(result.type.bits, kMaxIntegerBits);
    for (std::size_t first_bit = 0; first_bit < result.type.bits; first_bit += bits)
      for (std::size_t row = 0; row < result.values.size(); ++row) {
        const Ball& value = values_[(first_bit == 0 ? result.values : result.denominators)[row]];
        const bool is_exact =
            !value.is_missing() && value.error_bits() < -2 && abs(value.value()) < kLargestReal;
        const mpz_class whole = is_exact ? value.value().rounded() : 0;
        if (!is_exact || !Range::of(result.type).holds({whole, whole}))
          throw Error(
              ExitCode::wrong_result,
              fmt::format("{}: it decrypts to values that \"{}\" cannot hold", origin_, column.spec.name),
              "make parameters for it with hetool paramgen");
        store_bits(column, row, first_bit, bits, low_bits(whole));
      }
  }

  void store_reals(Column& column, const Formula::Result& result) {
    bool is_coarse = false;
    bool has_digits = false;
    for (std::size_t row = 0; row < result.values.size(); ++row) {
      Ball value = values_[result.values[row]];
      if (!result.denominators.empty()) value.divide(values_[result.denominators[row]]);
      const Decimal cell = printed(value, column.spec.name);
      store_bits(column, row, 0, result.type.bits, cell.pack());
      if (cell == Decimal::missing()) continue;
      const bool is_short =
          cell.digits < kLeastSignificant && cell.digits > -kLeastSignificant && !is_beyond_doubt(value);
      (is_short ? is_coarse : has_digits) = true;
    }
    if (is_coarse && !has_digits) finished_.coarse.push_back(column.spec.name);
  }

  /// It comes from exact cells, and has only the roundings of this arithmetic.
  [[nodiscard]] static bool is_beyond_doubt(const Ball& value) {
    return value.error_bits() < -kCarefulBits / 4.0;
  }

  /// It is within one unit of its last digit.
  Decimal printed(const Ball& value, const std::string& name) {
    if (value.is_missing()) return Decimal::missing();
    const double error = std::exp2(value.error_bits());
    if (!(error <= kLargestReal) || abs(value.value()) > kLargestReal / 2) {
      finished_.doubt = Error(ExitCode::wrong_result,
                              fmt::format("{}: the result \"{}\" may be larger than {}, the limit", origin_,
                                          name, kLargestReal / 2),
                              "scale it down, or make parameters with a higher --precision");
      return Decimal::missing();
    }
    if (is_beyond_doubt(value))
      return Decimal::of(value.value(), abs(value.value()) <= error ? 0 : value.last_place()).shortest();
    const int place = std::max(value.last_place(), decimal_exponent_above(2 * error));
    if (finish_.precision) {
      const double allowed = std::exp2(-*finish_.precision);
      if (error + std::pow(10.0, place) / 2 > allowed)
        finished_.doubt =
            Error(ExitCode::wrong_result,
                  fmt::format("{}: the result \"{}\" may be off by {:.2g}, where its precision allows {:.2g}",
                              origin_, name, error + std::pow(10.0, place) / 2, allowed),
                  "a small divisor magnifies errors: give eval a lower --precision than paramgen");
    }
    return Decimal::of(value.value(), place);
  }

  const Finish& finish_;
  const std::string& origin_;
  std::vector<Ball> values_;
  Finished finished_;
};

}  // namespace

std::vector<Ball> cell_values(const Opening& opened, const Finish& finish) {
  const Column& column = opened.table.columns[0];
  std::vector<Ball> values;
  for (const Cell& cell : finish.cells) {
    const std::size_t row = values.size();
    if (!column.spec.type.is_real()) {
      values.push_back(exactly(Constant::of_cell(column, row).value));
      continue;
    }
    const mpq_class value =
        cell.centre +
        cell.radius * Decimal::unpack(ClearInput{&column, opened.table.rows}.value(row)).exact_value();
    const double error = opened.errors.empty() ? 0 : opened.errors.at(row) * cell.radius.get_d();
    const bool rounds = cell.is_whole && error < 0.5;
    values.push_back(exactly(rounds ? mpq_class(Real(value, MPFR_RNDN).rounded()) : value));
    if (!rounds) values.back().widen(error);
  }
  return values;
}

Finished finish_formula(const Opening& opened, const Finish& finish, const std::string& origin) {
  return FormulaFinisher(opened, finish, origin).run();
}

}  // namespace hetool::language
