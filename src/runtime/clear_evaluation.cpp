#include "runtime/clear_evaluation.h"

#include <spdlog/spdlog.h>

#include "language/interpret/real_cells.h"
#include "os/memory_limits.h"
#include "runtime/encryptability.h"
#include "runtime/guards.h"
#include "runtime/memory_needs.h"

namespace hetool::runtime {
namespace {

Table with_kept_columns(Table table, const Binding& binding, const std::vector<Input>& inputs) {
  BitPlane words(plane_words(table.rows));
  for (const KeptColumn& kept : binding.kept) {
    Column& column = table.columns.emplace_back(std::move(blank_table({kept.spec}, table.rows).columns[0]));
    for (std::size_t plane = 0; plane < column.planes.size(); ++plane) {
      inputs[kept.origin.source].clear(kept.origin.column).copy_rows(plane, words);
      store_rows(column.planes[plane], table.rows, 0, words);
    }
  }
  return table;
}

void require_memory_for(std::vector<ColumnSpec> outputs, const Binding& binding, std::size_t rows,
                        std::uint64_t working_bytes = 0) {
  for (const KeptColumn& kept : binding.kept) outputs.push_back(kept.spec);
  // One more plane is at hand while a table is made, and the text of some rows while it is printed.
  constexpr std::uint64_t kTextBytes = std::uint64_t{1} << 20;
  outputs.emplace_back();
  io::require_memory("eval --clear, which holds its tables whole,",
                     table_bytes(outputs, rows) + working_bytes + kTextBytes);
}

}  // namespace

Table evaluate_in_clear(const Computation& computation, const std::vector<std::string>& kept,
                        const std::vector<Input>& inputs, Word modulus) {
  if (const Circuit* circuit = circuit_of(computation)) {
    const Binding binding = bind_circuit(*circuit, kept, sources_of(inputs));
    binding.announce();
    require_memory_for(specs_of(circuit->outputs()), binding, binding.rows,
                       circuit->gates().size() * kClearWordsAtOnce * sizeof(Word));
    return with_kept_columns(evaluate_clear(*circuit, clear_columns(inputs, binding.inputs), binding.rows),
                             binding, inputs);
  }
  const auto [binding, analysis] =
      bind_program(std::get<program::Program>(computation), kept, sources_of(inputs), modulus);
  binding.announce();
  require_memory_for(specs_of(analysis.outputs), binding,
                     analysis.summary_rows > 0 ? analysis.summary_rows : binding.rows);
  Table table = real::Interpreter(analysis, clear_columns(inputs, binding.inputs), binding.rows).outputs();
  std::vector<reals::Guard> guards;
  guards.reserve(analysis.outputs.size());
  for (const program::OutputColumn& output : analysis.outputs) guards.push_back({output.guard});
  if (const std::optional<Error> failure = reals::remove_guards(table, guards)) throw Error(*failure);
  if (const std::optional<Error> problem = problem_under_encryption(analysis, kept, inputs, modulus))
    spdlog::warn("this could not run under encryption: {}\n  {}", problem->what(), problem->hint());
  return with_kept_columns(std::move(table), binding, inputs);
}

}  // namespace hetool::runtime
