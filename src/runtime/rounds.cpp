#include "runtime/rounds.h"

#include <algorithm>

#include "runtime/encrypt.h"

namespace hetool::runtime {
namespace {

void add_expression(Hasher& hasher, const language::Expression& expression) {
  hasher.add_text(expression.name)
      .add_text(expression.constant.to_string())
      .add_number(expression.operands.size());
  if (!expression.operators.empty()) hasher.add_text(expression.operators[0]);
  for (const language::Expression& operand : expression.operands) add_expression(hasher, operand);
}

}  // namespace

/// The text would miss what public tables have put into the query, and would count its comments.
Digest identify_rounds(const compile::Computation& query, const std::vector<engine::Input>& inputs) {
  const language::Statement& statement = std::get<language::Query>(query).statements.at(0);
  language::Finish finish = std::get<language::Query>(query).finish.value();
  finish.round = 0;
  Hasher hasher;
  hasher.add_text(finish.to_json()).add_number(statement.groups.size());
  add_expression(hasher, statement.filter.value_or(language::Expression{}));
  for (const std::vector<language::Expression>* list : {&statement.groups, &statement.aggregates})
    for (const language::Expression& expression : *list) add_expression(hasher, expression);
  for (const engine::Input& input : inputs)
    if (!input.encrypted()->header().round)
      hasher.add_text(input.label).add_bytes(input.encrypted()->header_digest());
  return hasher.finish();
}

void continue_from(format::ContainerReader state, compile::Computation& computation,
                   std::vector<engine::Input>& inputs) {
  const format::Header& header = state.header();
  if (header.kind != format::FileKind::table || !header.round || !header.finish.empty() || header.rows() != 1)
    throw Error(ExitCode::bad_input, state.name() + " is no state",
                "decrypt --next writes one; for the first round, give an empty file");
  auto* query = std::get_if<language::Query>(&computation);
  if (query == nullptr || !query->finish || header.round->job != identify_rounds(computation, inputs))
    throw Error(ExitCode::mismatch, state.name() + " is the state of another job, or of other tables",
                "give every round the same query and tables, or begin again with an empty state");
  query->finish->round = header.round->number;
  inputs.push_back({state.name(), "", std::move(state)});
}

void write_state(const format::ContainerReader& key, const format::Header& result, const Table& state,
                 os::OutputFile& output) {
  csv::TableSpool table(block_rows_for(key.header().parameters));
  table.append(state);
  // The digits that have been found are compared, and the ranks between them only come back.
  std::vector<std::string> compared;
  for (std::size_t column = 0; column < state.columns.size(); column += 2)
    compared.push_back(state.columns[column].spec.name);
  const format::Round round = result.round.value_or(format::Round{});
  encrypt_table(key, table, compared, output, {}, format::Round{round.job, round.number + 1});
}

}  // namespace hetool::runtime
