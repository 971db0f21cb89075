#include "circuit/program/analysis.h"

#include <fmt/format.h>

#include <algorithm>

#include "circuit/program/expression.h"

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
    try {
      analysis_.inputs.push_back(surroundings_.find_column(name, declared));
    } catch (const Error& error) {
      throw program_.error_at(place, error.what(), error.hint(), error.code());
    }
    const std::size_t index = analysis_.inputs.size() - 1;
    const auto& [spec, encoding, encrypted] = analysis_.inputs.back();
    graph().move_to(place);
    Value value{.node = graph().input(index, 0, encoding.range(spec.type), spec.type.modulus, encrypted),
                .scope = Scope::rows};
    if (spec.type.is_fraction())
      value.denominator = graph().input(index, 1, encoding.denominator, 0, encrypted);
    else if (spec.type.modulus == 0)
      value.type = declared.value_or(spec.type);
    names_[fold_name(name)] = {{value}};
  }

  void evaluate_statement(const Statement& statement) {
    current_ = {.statement = &statement};
    const auto add_value = [&](NodeId condition) {
      current_.values.push_back(evaluate(statement.value, graph(), *this, condition, surroundings_.modulus));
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
      add_output(leader->statement->group.value().name, leader->statement->group.value().offset, words);
    }
    for (const Result& output : outputs)
      add_output(output.statement->name, output.statement->offset, output.values);
  }

  void add_output(const std::string& name, std::size_t place, std::vector<Value> values) {
    graph().move_to(place);
    for (const OutputColumn& earlier : analysis_.outputs)
      if (names_match(earlier.spec.name, name))
        throw graph().error(fmt::format("\"{}\" is an output already", name),
                            "begin the earlier statement with let, or choose another name");
    if (analysis_.outputs.size() == kMaxColumns)
      throw graph().error(fmt::format("a table has at most {} columns", kMaxColumns),
                          "begin a statement with let to keep it out of the result");
    const Value first = values[0];
    values.resize(std::max<std::size_t>(analysis_.summary_rows, 1), first);
    OutputColumn column{.spec = {name}, .place = place};
    for (const Value& value : values) {
      column.values.push_back(value.node);
      if (value.denominator) column.denominators.push_back(*value.denominator);
    }
    column.spec.type = first.type ? *first.type : type_for(column);
    analysis_.outputs.push_back(std::move(column));
  }

  ColumnType type_for(const OutputColumn& column) {
    if (const Word modulus = graph()[column.values[0]].modulus; modulus != 0)
      return ColumnType::residue(modulus);
    Range range = analysis_.range_of(column.values);
    // Both parts of a fraction are stored with a sign.
    if (!column.denominators.empty())
      range = range.joined(analysis_.range_of(column.denominators)).joined({-1, -1});
    if (range.type().bits > kMaxIntegerBits) throw graph().too_large(range.type().bits, kMaxIntegerBits);
    return column.denominators.empty() ? range.type() : ColumnType::fraction();
  }

  const Program& program_;
  const Surroundings& surroundings_;
  Analysis analysis_;
  std::map<std::string, Result> names_;
  /// Of the statement that is being evaluated.
  Result current_;
};

}  // namespace

Range Analysis::range_of(const std::vector<NodeId>& nodes) const {
  Range range = graph[nodes.at(0)].range;
  for (const NodeId node : nodes) range = range.joined(graph[node].range);
  return range;
}

Analysis analyse(const Program& program, const Surroundings& surroundings) {
  return Analyser(program, surroundings).run();
}

}  // namespace hetool::program
