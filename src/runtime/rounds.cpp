#include "runtime/rounds.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/passphrase.h"
#include "base/random.h"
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

/// The text would miss what public tables have put into the query, and would count its comments.
void add_query(Hasher& hasher, const language::Query& query) {
  if (const std::optional<language::Statistics>& fit = query.statistics) {
    hasher.add_text(fold_name(fit->label))
        .add_number(std::bit_cast<Word>(fit->ridge))
        .add_number(fit->standard_errors ? 1 : 0);
    return;
  }
  const language::Statement& statement = query.statements.at(0);
  language::Finish finish = query.finish.value();
  finish.round = 0;
  hasher.add_text(finish.to_json()).add_number(statement.groups.size());
  add_expression(hasher, statement.filter.value_or(language::Expression{}));
  for (const std::vector<language::Expression>* list : {&statement.groups, &statement.aggregates})
    for (const language::Expression& expression : *list) add_expression(hasher, expression);
}

/// A sealed memo is its salt, its tag and then its numbers.
struct MemoSeal {
  Seed salt{};
  Lock::Tag tag{};
};

template <typename Number>
std::span<std::uint8_t> bytes_of(SecretVector<Number>& numbers) {
  return {reinterpret_cast<std::uint8_t*>(numbers.data()), numbers.size() * sizeof(Number)};
}

Lock memo_lock(SecretVector<std::uint8_t> secret, const Seed& salt) { return {secret, salt}; }

Digest memo_context(const format::Round& round) {
  return Hasher().add_bytes(round.job).add_number(round.number).finish();
}

std::string sealed(const Opener& opener, const format::Round& round, language::Memo memo) {
  MemoSeal seal{public_seed()};
  const std::span<std::uint8_t> bytes = bytes_of(memo);
  seal.tag = memo_lock(opener.next_memo_secret, seal.salt).lock(bytes, memo_context(round));
  return std::string(reinterpret_cast<const char*>(&seal), sizeof seal).append(bytes.begin(), bytes.end());
}

}  // namespace

Digest identify_rounds(const compile::Computation& query, const std::vector<engine::Input>& inputs) {
  Hasher hasher;
  add_query(hasher, std::get<language::Query>(query));
  for (const engine::Input& input : inputs) {
    if (const auto* table = std::get_if<Table>(&input.content))
      for (const Column& column : table->columns)
        add_cells(hasher.add_text(column.spec.type.to_string()), column);
    else if (!input.encrypted()->header().round)
      hasher.add_text(input.label).add_bytes(input.encrypted()->header_digest());
  }
  return hasher.finish();
}

bool move_to_round(language::Query& query, std::size_t round, const std::vector<ColumnSpec>& state) {
  if (query.finish) query.finish->round = round;
  if (!query.statistics || query.statistics->kind != language::Statistics::Kind::logistic)
    return query.finish.has_value();
  query.statistics->round = round;
  for (std::size_t rung = 0; rung < language::kRungs.size(); ++rung) {
    query.statistics->rung = rung;
    if (state.at(0) == language::Finish::weight_column(0, rung)) return round < language::kMaxFitRounds;
  }
  return false;
}

void continue_from(format::ContainerReader state, compile::Computation& computation,
                   std::vector<engine::Input>& inputs) {
  const format::Header& header = state.header();
  if (header.kind != format::FileKind::table || !header.round || !header.finish.empty() || header.rows() != 1)
    throw Error(ExitCode::bad_input, state.name() + " is no state",
                "decrypt --next writes one; for the first round, give an empty file");
  auto* query = std::get_if<language::Query>(&computation);
  if (query == nullptr || !move_to_round(*query, header.round->number, specs_of(header.columns)) ||
      header.round->job != identify_rounds(computation, inputs))
    throw Error(ExitCode::mismatch, state.name() + " is the state of another job, or of other tables",
                "give every round the same query and tables, or begin again with an empty state");
  inputs.push_back({state.name(), "", std::move(state)});
}

void write_state(const format::ContainerReader& key, const Opener& opener, const format::Header& result,
                 const Decrypted& state, os::OutputFile& output) {
  csv::TableSpool table(block_rows_for(key.header().parameters));
  table.append(state.table);
  // The digits that have been found are compared, and the ranks between them only come back.
  std::vector<std::string> compared;
  for (std::size_t column = 0; column < state.table.columns.size(); column += 2)
    compared.push_back(state.table.columns[column].spec.name);
  format::Round next = result.round.value_or(format::Round{});
  ++next.number;
  if (!state.memo.empty()) next.memo = sealed(opener, next, state.memo);
  encrypt_table(key, table, compared, output, {}, next);
}

language::Memo read_memo(const Opener& opener, const format::ContainerReader& result) {
  const format::Round round = result.header().round.value_or(format::Round{});
  MemoSeal seal;
  if (round.memo.size() <= sizeof seal) return {};
  language::Memo memo((round.memo.size() - sizeof seal) / sizeof(double));
  const std::span<std::uint8_t> bytes = bytes_of(memo);
  std::memcpy(&seal, round.memo.data(), sizeof seal);
  std::copy_n(round.memo.begin() + sizeof seal, bytes.size(), bytes.begin());
  if (!memo_lock(opener.memo_secret, seal.salt).unlock(bytes, memo_context(round), seal.tag))
    throw Error(ExitCode::mismatch,
                result.name() + ": it does not go on from a state that this key wrote for its job",
                "begin again with an empty state");
  return memo;
}

}  // namespace hetool::runtime
