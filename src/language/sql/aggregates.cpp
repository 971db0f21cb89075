#include <algorithm>
#include <set>

#include "language/sql/expressions.h"
#include "table/numbers/range.h"

/// Each aggregate is made of counts, sums and ranks, which the result opens; `decrypt` computes the rest.
namespace hetool::language::sql {

bool ExpressionWriter::is_bigint(const Expression& expression) const {
  if (expression.kind == Expression::Kind::name) return is_bigint_column(expression.name);
  if (expression.kind == Expression::Kind::constant)
    return expression.constant.sort == Sort::integer && bit_length(expression.constant.value.get_num()) > 31;
  if (expression.operators.empty()) return false;
  static const std::set<std::string> kArithmetic{"+",   "-",   "*",   "sql /",    "sql %",
                                                 "abs", "min", "max", "coalesce", "sql case"};
  const std::string& name = expression.operators[0];
  for (std::size_t index = 0; kArithmetic.contains(name) && index < expression.operands.size(); ++index)
    if (const bool is_condition =
            name == "sql case" && index % 2 == 0 && index + 1 < expression.operands.size();
        !is_condition && is_bigint(expression.operands[index]))
      return true;
  return name == "sql bigint";
}

Expression ExpressionWriter::quotient(Expression dividend, Expression divisor) {
  return call("sql /", call("sql numeric", std::move(dividend)), std::move(divisor));
}

Expression ExpressionWriter::spread(const Expression& x, const Expression& y) {
  Expression rows = count_of(copy(x));
  Expression left = sum_of(copy(x));
  Expression right = sum_of(copy(y));
  return call("-", call("*", std::move(rows), sum_of(call("*", copy(x), copy(y)))),
              call("*", std::move(left), std::move(right)));
}

Expression ExpressionWriter::ranked(const std::string& name, const Tree& fields, Expression operand) {
  Opened opened{.kind = Opened::Kind::rank, .text = name, .share = name == "max" ? 1 : 0};
  if (name == "percentile_disc") {
    const std::optional<Constant> share = literal_of(source_, fields["args"][0]);
    if (!share || share->sort > Sort::decimal || share->size() < 0 || share->size() > 1)
      throw source_.error_at(place_, "expected a number from 0 to 1",
                             "the median is percentile_disc(0.5) WITHIN GROUP (ORDER BY x)");
    opened.text += "(" + share->to_string() + ") of ";
    opened.share = share->size();
    opened.descending = text_in(member(fields["agg_order"][0], "SortBy"), "sortby_dir") == "SORTBY_DESC";
  }
  return open(std::move(opened), std::move(operand));
}

std::optional<Expression> ExpressionWriter::aggregate(const std::string& name, const Tree& fields) {
  static const std::set<std::string> kOfOne{
      "count",      "sum",         "avg",    "min",      "max",     "var_pop", "var_samp",       "variance",
      "stddev_pop", "stddev_samp", "stddev", "bool_and", "bool_or", "every",   "percentile_disc"};
  static const std::set<std::string> kOfTwo{"corr", "covar_pop", "covar_samp"};
  if (!kOfOne.contains(name) && !kOfTwo.contains(name)) return std::nullopt;
  const bool is_ordered = name == "percentile_disc";
  const bool counts_rows = name == "count" && fields.contains("agg_star");
  if (member(fields, "args").size() != (counts_rows             ? 0
                                        : kOfTwo.contains(name) ? 2
                                                                : 1) ||
      member(fields, "agg_order").size() != (is_ordered ? 1 : 0))
    throw source_.error_at(
        place_, name + " cannot take these arguments",
        "write count(*), sum(x), corr(x, y) or percentile_disc(0.5) WITHIN GROUP (ORDER BY x)");
  if (fields.contains("agg_distinct") && name != "count" && name != "min" && name != "max")
    throw unsupported(source_, place_, "DISTINCT in " + name);

  // Every aggregate passes over NULL, so that leaves a row out.
  const auto only_if = [this](Expression condition, Expression value) {
    return call("sql case", std::move(condition), std::move(value), constant({}));
  };
  Expression x = counts_rows
                     ? integer(1)
                     : expression(is_ordered ? member(member(fields["agg_order"][0], "SortBy"), "node")
                                             : fields["args"][0]);
  if (fields.contains("agg_filter")) x = only_if(expression(fields["agg_filter"]), std::move(x));
  if (name == "count")
    return open({fields.contains("agg_distinct") ? Opened::Kind::distinct : Opened::Kind::count},
                std::move(x));
  if (name == "min" || name == "max" || is_ordered) return ranked(name, fields, std::move(x));

  Expression y = copy(x);
  if (kOfTwo.contains(name)) {
    y = only_if(call("!", call("missing", copy(x))), expression(fields["args"][1]));
    x = only_if(call("!", call("missing", copy(y))), std::move(x));
  }
  const Expression rows = count_of(copy(x));
  if (name == "avg") return quotient(sum_of(std::move(x)), rows);
  if (name == "sum" || name == "bool_and" || name == "every" || name == "bool_or") {
    Expression total = sum_of(copy(x));
    if (name != "sum")
      total =
          name == "bool_or" ? call(">", std::move(total), integer(0)) : call("==", std::move(total), rows);
    if (name == "sum" && is_bigint(x)) total = call("sql numeric", std::move(total));
    return only_if(call(">", rows, integer(0)), std::move(total));
  }
  Expression both = spread(x, y);
  if (name == "corr") {
    Expression first = spread(x, x);
    return quotient(std::move(both), call("sql sqrt", call("*", std::move(first), spread(y, y))));
  }
  Expression variance =
      quotient(std::move(both), call("*", rows, call("-", rows, integer(name.ends_with("_pop") ? 0 : 1))));
  return name.starts_with("stddev") ? call("sql sqrt", std::move(variance)) : variance;
}

}  // namespace hetool::language::sql
