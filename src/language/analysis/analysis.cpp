#include "language/analysis/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "language/analysis/expression.h"
#include "language/builtins/statistics.h"
#include "language/functions/real_operators.h"
#include "language/functions/sorts.h"

namespace hetool::language {
namespace {

using Scope = Value::Scope;

/// What a statement gives: one value, or one for each of its groups.
struct Result {
  std::vector<Value> values;
  const Statement* statement = nullptr;
  /// The columns that it groups by.
  std::vector<Value> keys;

  [[nodiscard]] bool is_grouped() const { return !keys.empty(); }

  /// The position of a key's word in a group. The last key changes fastest.
  [[nodiscard]] std::size_t word_in(std::size_t group, std::size_t key) const {
    for (std::size_t later = key + 1; later < keys.size(); ++later) group /= words_of(keys[later]);
    return group % words_of(keys[key]);
  }

  [[nodiscard]] static std::size_t words_of(const Value& key) {
    return Range::of(key.type.value()).highest.get_ui() + 1;
  }

  [[nodiscard]] std::string key_names() const {
    std::string names;
    for (const Expression& group : statement->groups) names += (names.empty() ? "" : ", ") + group.name;
    return names;
  }

  [[nodiscard]] std::string describe_rows() const {
    if (is_grouped()) return "a row for each " + key_names();
    return values[0].scope == Scope::rows ? "a row for each row of the inputs" : "one row";
  }
};

class Analyser final : ExpressionEvaluator {
 public:
  Analyser(const Query& query, const Catalog& catalog, Analysis& analysis)
      : ExpressionEvaluator(analysis.graph, catalog.modulus),
        query_(query),
        catalog_(catalog),
        analysis_(analysis) {}

  void run() {
    const std::vector<ColumnSpec> declared = query_.declared_inputs(catalog_.modulus);
    for (std::size_t index = 0; index < declared.size(); ++index)
      add_input(declared[index].name, declared[index].type, query_.declarations[index].offset);
    if (query_.statistics) return add_builtin(*query_.statistics);
    std::vector<Result> outputs;
    for (const Statement& statement : query_.statements) {
      evaluate_statement(statement);
      if (statement.is_output) outputs.push_back(current_);
      names_[fold_name(statement.name)] = current_;
    }
    add_outputs(outputs);
  }

 private:
  [[nodiscard]] bool defines(const std::string& name) const override {
    return names_.contains(fold_name(name));
  }

  Value look_up(const Expression& name) override {
    if (name.kind == Expression::Kind::aggregate) return aggregate(name.aggregate);
    if (!defines(name.name) && query_.inputs == Inputs::declared)
      throw query_.error_at(
          name.offset, fmt::format("\"{}\" is not defined", name.name),
          fmt::format("check its spelling; a column is declared as in \"input {}: u16\"", name.name));
    if (!defines(name.name)) add_input(name.name, std::nullopt, name.offset);
    const Result& found = names_.at(fold_name(name.name));
    if (!found.is_grouped()) return found.values[0];
    // Their words need not be compared, which would take long for each use.
    if (found.values.size() != groups_ ||
        !std::ranges::equal(found.keys, current_.keys, {}, &Value::node, &Value::node))
      throw query_.error_at(name.offset, fmt::format("\"{}\" has {}", name.name, found.describe_rows()),
                            fmt::format("use it in a statement that ends in \"by {}\"", found.key_names()));
    ++grouped_uses_;
    return found.values[current_.values.size()];
  }

  void add_input(const std::string& name, const std::optional<ColumnType>& declared, std::size_t place) {
    InputColumn column;
    try {
      column = catalog_.find_column(name, declared);
    } catch (const Error& error) {
      throw query_.error_at(place, error.what(), error.hint(), error.code());
    }
    graph_.move_to(place);
    Value& value = inputs_.emplace_back(analysis_.add_input(std::move(column)));
    if (declared && declared->is_real())
      value = RealOperators(graph_).as_real(Sorts(graph_).as_fraction(value));
    else if (declared && !declared->is_ranged() && value.sort == Sort::integer && !value.denominator &&
             declared->modulus == 0)
      value.type = declared->without_missing();
    value.scope = Scope::rows;
    names_[fold_name(name)] = {{value}};
  }

  void evaluate_statement(const Statement& statement) {
    current_ = {.statement = &statement};
    shared_operands_.clear();
    condition_ = graph_.one();
    const NodeId filter =
        statement.filter ? Operators(graph_).truth(evaluate(*statement.filter), "a filter") : condition_;
    groups_ = 1;
    for (const Expression& group : statement.groups) {
      const Value key = look_up(group);
      if (key.present)
        throw query_.error_at(group.offset, "this may be missing, and so be in no group",
                              "group in SQL, which has a group for that");
      if (!key.type || (key.type->words.empty() && *key.type != ColumnType{}))
        throw query_.error_at(group.offset, "expected an enum or a bool to group by",
                              "give the column a type such as enum[sales,support]");
      current_.keys.push_back(key);
      graph_.take_steps(groups_ *= Result::words_of(key));
    }
    for (std::size_t group = 0; group < groups_; ++group) {
      const std::array before{graph_.steps(false), graph_.steps(true)};
      std::vector<Term> conditions{{filter}};
      for (std::size_t key = 0; key < current_.keys.size(); ++key)
        conditions.push_back(
            {graph_.equal(current_.keys[key].node, graph_.constant(current_.word_in(group, key)))});
      condition_ = graph_.product(conditions);
      current_.values.push_back(evaluate(statement.finish));
      // The groups after the first are alike.
      for (const bool on_reals : {false, true})
        if (group == 1)
          graph_.foresee_steps((graph_.steps(on_reals) - before[on_reals ? 1 : 0]) * (groups_ - 2), on_reals);
    }
    if ((current_.is_grouped() || statement.filter) && current_.values[0].scope == Scope::rows)
      throw query_.error_at(statement.finish.offset,
                            "this has a value for each row, and not one for each group",
                            "put its columns inside sum, mean or var");
  }

  /// Operands that are the same in every group are evaluated once, though the limit on steps counts them for
  /// each.
  Value aggregate(std::size_t index) {
    const Expression& call = current_.statement->aggregates.at(index);
    std::vector<Value> operands;
    if (const auto shared = shared_operands_.find(index); shared != shared_operands_.end()) {
      operands = shared->second;
    } else {
      const std::size_t uses = grouped_uses_;
      const std::size_t steps = graph_.steps();
      for (const Expression& operand : call.operands) operands.push_back(evaluate(operand));
      if (grouped_uses_ == uses) {
        graph_.take_steps((graph_.steps() - steps) * (groups_ - 1));
        shared_operands_[index] = operands;
      }
    }
    ++grouped_uses_;
    Value value = applied(call, std::move(operands));
    value.scope = Scope::summary;
    return value;
  }

  void add_outputs(const std::vector<Result>& outputs) {
    const auto is_same_key = [](const Value& a, const Value& b) {
      return a.node == b.node && a.type == b.type;
    };
    // A constant fits any rows.
    const Result* leader = nullptr;
    for (const Result& output : outputs) {
      if (!output.is_grouped() && output.values[0].scope == Scope::constant) continue;
      if (leader == nullptr) leader = &output;
      if (!std::ranges::equal(output.keys, leader->keys, is_same_key) ||
          (!output.is_grouped() && output.values[0].scope != leader->values[0].scope))
        throw query_.error_at(
            output.statement->offset,
            fmt::format("\"{}\" has {}, but \"{}\" has {}", output.statement->name, output.describe_rows(),
                        leader->statement->name, leader->describe_rows()),
            "all outputs of a program have the same rows: use let, or a second program");
    }
    if (leader != nullptr && leader->values[0].scope != Scope::rows)
      analysis_.summary_rows = leader->values.size();
    for (std::size_t key = 0; leader != nullptr && key < leader->keys.size(); ++key) {
      std::vector<Value> words;
      while (words.size() < analysis_.summary_rows)
        words.push_back({graph_.constant(leader->word_in(words.size(), key))});
      words[0].type = leader->keys[key].type;
      const Expression& group = leader->statement->groups[key];
      analysis_.add_output(group.name, group.offset, words);
    }
    for (const Result& output : outputs)
      analysis_.add_output(output.statement->name, output.statement->offset, output.values);
  }

  void add_builtin(const Statistics& statistics) {
    const std::string label = fold_name(statistics.label);
    if (statistics.is_fit()) add_input(statistics.label, std::nullopt, 0);
    const bool has_plain_label = std::ranges::count(catalog_.numbers, label, fold_name) > 0;
    // In a file that is given as NAME=FILE, the label is NAME.label.
    const auto is_label = [&](const std::string& name) {
      return !has_plain_label && names_match(name.substr(name.find('.') + 1), label);
    };
    for (const std::string& name : catalog_.numbers)
      if (!defines(name) && !is_label(name)) add_input(name, std::nullopt, 0);
    add_statistics(analysis_, statistics, inputs_, catalog_);
  }

  const Query& query_;
  const Catalog& catalog_;
  Analysis& analysis_;
  std::vector<Value> inputs_;
  std::map<std::string, Result> names_;
  /// The statement that is being evaluated: its values so far, and how many it will have.
  Result current_;
  std::size_t groups_ = 1;
  /// By aggregate.
  std::map<std::size_t, std::vector<Value>> shared_operands_;
  /// Counts the uses of values that differ from group to group.
  std::size_t grouped_uses_ = 0;
};

}  // namespace

Analysis analyse(const Query& query, const Catalog& catalog) {
  Analysis analysis{Graph(query, catalog.rows)};
  if (query.finish)
    analyse_opening(query, catalog, analysis);
  else
    Analyser(query, catalog, analysis).run();
  return analysis;
}

}  // namespace hetool::language
