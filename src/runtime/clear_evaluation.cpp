#include "runtime/clear_evaluation.h"

#include "base/log.h"
#include "circuit/clear.h"
#include "compile/binding.h"
#include "drivers/registry.h"
#include "language/analysis/summary_cells.h"
#include "language/finish/finishing.h"
#include "language/interpret/interpreter.h"
#include "os/memory_limits.h"
#include "runtime/guards.h"
#include "runtime/memory_needs.h"
#include "runtime/rounds.h"

namespace hetool::runtime {
namespace {

/// What the most gates may take.
constexpr std::uint64_t kLoweringBytes = std::uint64_t{1} << 30;

Table with_kept_columns(Table table, const compile::Job& job, const std::vector<engine::Feed>& feeds) {
  BitPlane words(plane_words(table.rows));
  for (std::size_t index = 0; index < job.kept.size(); ++index) {
    Column& column =
        table.columns.emplace_back(std::move(blank_table({job.kept[index].spec}, table.rows).columns[0]));
    for (std::size_t plane = 0; plane < column.planes.size(); ++plane) {
      feeds[job.inputs().size() + index].clear.copy_rows(plane, words);
      store_rows(column.planes[plane], table.rows, 0, words);
    }
  }
  return table;
}

void require_memory_for(std::vector<ColumnSpec> outputs, const compile::Job& job, std::size_t rows,
                        std::uint64_t working_bytes = 0) {
  for (const language::InputColumn& kept : job.kept) outputs.push_back(kept.spec);
  // One more plane is at hand while a table is made, and the text of some rows while it is printed.
  constexpr std::uint64_t kTextBytes = std::uint64_t{1} << 20;
  outputs.emplace_back();
  os::require_memory("eval --clear, which holds its tables whole,",
                     table_bytes(outputs, rows) + working_bytes + kTextBytes);
}

/// Warns if a query would be refused with its tables encrypted, but for the public ones. It makes the gates,
/// and looks for no parameters.
void check_encryptable(const compile::Computation& query, const std::vector<std::string>& kept,
                       const std::vector<engine::Input>& inputs, Word modulus) try {
  if (os::spare_memory() < kLoweringBytes) return;
  std::vector<compile::Source> sources = compile::sources_with_constants(inputs);
  for (std::size_t index = 0; index < sources.size(); ++index)
    for (language::InputColumn& column : sources[index].columns)
      if (!inputs[index].is_public) column = {column.spec};
  auto [binding, job] = compile::bind(query, kept, sources, modulus);
  job.kept.clear();
  if (job.analysis && language::ends_in_functions(*job.analysis))
    language::open_aggregates(*job.analysis, false);
  job.tables = {compile::feeds_of(binding, inputs), {{binding.rows}, 1}};
  const drivers::Scheme& scheme = drivers::scheme_for(job);
  scheme.require_possible(std::move(job));
} catch (const Error& error) {
  if (error.code() != ExitCode::system_failure)
    logging::warn("this could not run under encryption: {}\n  {}", error.what(), error.hint());
}

/// It takes the same rounds as an encrypted run, each with the state of the one before.
Table answer(compile::Computation computation, const std::vector<std::string>& kept,
             const std::vector<engine::Input>& tables) {
  std::vector<engine::Input> inputs;
  inputs.reserve(tables.size() + 1);
  for (const auto& [file, label, content, is_public] : tables)
    inputs.push_back({file, label, std::get<Table>(content), is_public});
  auto& query = std::get<language::Query>(computation);
  language::Memo memo;
  for (std::size_t round = 0;; ++round) {
    const auto [binding, job] = compile::bind(computation, kept, compile::sources_of(inputs), 0);
    if (round == 0 && query.statistics) binding.announce();
    const language::Analysis& analysis = job.analysis.value();
    require_memory_for(specs_of(analysis.outputs), job,
                       2 * (analysis.summary_rows > 0 ? analysis.summary_rows : binding.rows));
    language::Interpreter interpreter(
        analysis, compile::Tables{compile::feeds_of(binding, inputs)}.clear_inputs(), binding.rows);
    language::Finished finished =
        language::finished({.table = interpreter.outputs(), .memo = memo}, *job.finish(), query.origin);
    if (finished.doubt) throw Error(*finished.doubt);
    if (!finished.is_state) return std::move(finished.table);
    ensure(move_to_round(query, round + 1, specs_of(finished.table.columns)), "a state has a round");
    memo = std::move(finished.memo);
    if (round > 0) inputs.pop_back();
    inputs.push_back({"", "", std::move(finished.table)});
  }
}

}  // namespace

Table evaluate_in_clear(const compile::Computation& computation, const std::vector<std::string>& kept,
                        const std::vector<engine::Input>& inputs, Word modulus) {
  if (const auto* query = std::get_if<language::Query>(&computation);
      query != nullptr && (query->finish || (query->statistics && query->statistics->is_fit())))
    return answer(computation, kept, inputs);
  const auto [binding, job] = compile::bind(computation, kept, compile::sources_of(inputs), modulus);
  binding.announce();
  const compile::Tables tables{compile::feeds_of(binding, inputs)};
  std::vector<ClearInput> columns = tables.clear_inputs();
  columns.resize(job.inputs().size());
  if (const Circuit* circuit = compile::circuit_of(computation)) {
    require_memory_for(specs_of(circuit->outputs()), job, binding.rows,
                       circuit->gates().size() * kClearWordsAtOnce * sizeof(Word));
    return with_kept_columns(evaluate_clear(*circuit, columns, binding.rows), job, tables.feeds);
  }
  const language::Analysis& analysis = job.analysis.value();
  require_memory_for(specs_of(analysis.outputs), job,
                     analysis.summary_rows > 0 ? analysis.summary_rows : binding.rows);
  Table table = language::Interpreter(analysis, columns, binding.rows).outputs();
  std::vector<Guard> guards;
  guards.reserve(analysis.outputs.size());
  for (const language::OutputColumn& output : analysis.outputs) guards.push_back({output.guard});
  if (const std::optional<Error> failure = remove_guards(table, guards)) throw Error(*failure);
  check_encryptable(computation, kept, inputs, modulus);
  return with_kept_columns(std::move(table), job, tables.feeds);
}

}  // namespace hetool::runtime
