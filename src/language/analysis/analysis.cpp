#include "language/analysis/analysis.h"

#include <fmt/format.h>

#include <algorithm>

#include "language/analysis/expression.h"
#include "language/analysis/real_operators.h"
#include "language/builtins/statistics.h"

namespace hetool::program {
namespace {

using Scope = Value::Scope;

/// What a statement gives: one value, or one for each word of the column that it groups by.
struct Result {
  std::vector<Value> values;
  const Statement* statement = nullptr;
  std::optional<Value> group;
};

bool same_groups(const Result& a, const Result& b) {
  return a.group && b.group ? a.group->node == b.group->node && a.group->type == b.group->type
                            : !a.group && !b.group;
}

std::string describe_rows(const Result& result) {
  if (result.group) return fmt::format("a row for each {}", result.statement->group.value().name);
  return result.values[0].scope == Scope::rows ? "a row for each row of the inputs" : "one row";
}

class Analyser final : public Names {
 public:
  Analyser(const Program& program, const Surroundings& surroundings)
      : program_(program), surroundings_(surroundings), analysis_{Graph(program, surroundings.rows)} {}

  Analysis run() && {
    const std::vector<ColumnSpec> declared = program_.declared_inputs(surroundings_.modulus);
    for (std::size_t index = 0; index < declared.size(); ++index)
      add_input(declared[index].name, declared[index].type, program_.declarations[index].offset);
    if (program_.statistics) {
      add_builtin(*program_.statistics);
      return std::move(analysis_);
    }
    std::vector<Result> outputs;
    for (const Statement& statement : program_.statements) {
      evaluate_statement(statement);
      if (statement.is_output) outputs.push_back(current_);
      names_[fold_name(statement.name)] = current_;
    }
    add_outputs(outputs);
    return std::move(analysis_);
  }

  [[nodiscard]] bool defines(const std::string& name) const override {
    return names_.contains(fold_name(name));
  }

  Value look_up(const Expression& name) override {
    if (!defines(name.name) && program_.inputs == Inputs::declared)
      throw program_.error_at(
          name.offset, fmt::format("\"{}\" is not defined", name.name),
          fmt::format("check its spelling; a column is declared as in \"input {}: u16\"", name.name));
    if (!defines(name.name)) add_input(name.name, std::nullopt, name.offset);
    const Result& found = names_.at(fold_name(name.name));
    if (!found.group) return found.values[0];
    if (!same_groups(found, current_))
      throw program_.error_at(
          name.offset, fmt::format("\"{}\" has {}", name.name, describe_rows(found)),
          fmt::format("use it in a statement that ends in \"by {}\"", found.statement->group.value().name));
    return found.values[current_.values.size()];
  }

 private:
  Graph& graph() { return analysis_.graph; }

  void add_input(const std::string& name, const std::optional<ColumnType>& declared, std::size_t place) {
    InputColumn column;
    try {
      column = surroundings_.find_column(name, declared);
    } catch (const Error& error) {
      throw program_.error_at(place, error.what(), error.hint(), error.code());
    }
    graph().move_to(place);
    Value& value = inputs_.emplace_back(analysis_.add_input(std::move(column)));
    if (declared && value.type && !value.real) {
      if (declared->is_real())
        value = RealOperators(graph(), analysis_.reals, graph().one()).as_real(value);
      else
        value.type = declared;
    }
    value.scope = Scope::rows;
    names_[fold_name(name)] = {{value}};
  }

  void evaluate_statement(const Statement& statement) {
    current_ = {.statement = &statement};
    const auto add_value = [&](NodeId condition) {
      current_.values.push_back(
          evaluate(statement.value, graph(), analysis_.reals, *this, condition, surroundings_.modulus));
    };
    if (!statement.group) return add_value(graph().one());

    const Value group = look_up(*statement.group);
    if (!group.type || (group.type->words.empty() && *group.type != ColumnType{}))
      throw program_.error_at(statement.group->offset, "expected an enum or a bool to group by",
                              "give the column a type such as enum[sales,support]");
    current_.group = group;
    for (mpz_class word = 0; word <= Range::of(*group.type).highest; ++word)
      add_value(graph().equal(group.node, graph().constant(word)));
    if (current_.values[0].scope == Scope::rows)
      throw program_.error_at(statement.value.offset,
                              "this has a value for each row, and not one for each group",
                              "put its columns inside sum, mean or var");
  }

  void add_outputs(const std::vector<Result>& outputs) {
    // A constant fits any rows.
    const Result* leader = nullptr;
    for (const Result& output : outputs) {
      if (!output.group && output.values[0].scope == Scope::constant) continue;
      if (leader == nullptr) leader = &output;
      if (!same_groups(output, *leader) ||
          (!output.group && output.values[0].scope != leader->values[0].scope))
        throw program_.error_at(
            output.statement->offset,
            fmt::format("\"{}\" has {}, but \"{}\" has {}", output.statement->name, describe_rows(output),
                        leader->statement->name, describe_rows(*leader)),
            "all outputs of a program have the same rows: use let, or a second program");
    }
    if (leader != nullptr && leader->values[0].scope != Scope::rows)
      analysis_.summary_rows = leader->values.size();
    if (leader != nullptr && leader->group) {
      std::vector<Value> words;
      while (words.size() < analysis_.summary_rows)
        words.push_back({.node = graph().constant(words.size()), .type = leader->group->type});
      analysis_.add_output(leader->statement->group.value().name, leader->statement->group.value().offset,
                           words);
    }
    for (const Result& output : outputs)
      analysis_.add_output(output.statement->name, output.statement->offset, output.values);
  }

  void add_builtin(const Statistics& statistics) try {
    for (const std::string& name : surroundings_.numbers)
      if (!defines(name)) add_input(name, std::nullopt, 0);
    std::vector<real::Id> columns;
    const RealOperators reals(graph(), analysis_.reals, graph().one());
    for (const Value& input : inputs_) {
      if (input.denominator)
        throw graph().error("it cannot take the means of groups", "give it the rows that they came from");
      columns.push_back(reals.as_real(input).real.value().node);
    }
    add_statistics(analysis_, statistics, columns);
  } catch (const real::Unplaced& error) {
    throw graph().error(error.what(), error.hint());
  }

  const Program& program_;
  const Surroundings& surroundings_;
  Analysis analysis_;
  std::vector<Value> inputs_;
  std::map<std::string, Result> names_;
  /// Of the statement that is being evaluated.
  Result current_;
};

}  // namespace

Analysis analyse(const Program& program, const Surroundings& surroundings) {
  return Analyser(program, surroundings).run();
}

}  // namespace hetool::program
