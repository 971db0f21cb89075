#include "circuit_report.h"

#include <variant>

#include "drivers/registry.h"

namespace hetool::cli {
namespace {

format::Json size_of(const compile::Gates::Size& size) {
  return {{"multiplications", size.multiplications}, {"depth", size.depth}};
}

format::Json size_of(const Circuit& circuit) { return size_of({circuit.multiplications(), circuit.depth()}); }

format::Json describe_columns(const std::vector<ColumnSpec>& inputs, const std::vector<ColumnSpec>& outputs) {
  return {{"inputs", format::columns_to_json(inputs)}, {"outputs", format::columns_to_json(outputs)}};
}

}  // namespace

format::Json describe_computation(const compile::Computation& computation) {
  format::Json report{{"kind", "circuit"}, {"name", compile::name_of(computation)}};
  if (const Circuit* written = compile::circuit_of(computation)) {
    const std::vector<Circuit> alternatives = compile::alternatives_of(computation);
    report.update(describe_columns(specs_of(written->inputs()), specs_of(written->outputs())));
    report.update(size_of(alternatives.front()));
    if (std::holds_alternative<compile::Netlist>(computation))
      report.update({{"as_written", size_of(*written)}, {"shallowest", size_of(alternatives.back())}});
    return report;
  }
  search::Request request{.circuits = {computation}, .wants_every_way = true};
  // A built-in that takes every column is described on one.
  if (compile::columns_wanted_by(computation).takes_numbers)
    request.columns = {{"x", ColumnType::real({-1}, {1})}};
  const std::vector<search::Workload> ways = drivers::scheme_for(request).workloads(request);
  const search::Task& task = ways[0].tasks[0];
  report.update(describe_columns(specs_of(task.inputs), task.outputs));
  report.update(size_of(task.gates->size()));
  if (ways.size() > 1) report["bit_sliced"] = size_of(ways[1].tasks[0].gates->size());
  return report;
}

}  // namespace hetool::cli
