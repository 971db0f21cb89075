#include "circuit_report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "drivers/ckks/search/workload.h"
#include "drivers/exact/schedule/dataflow.h"
#include "drivers/exact/search/workloads.h"

namespace hetool::cli {
namespace {

io::Json size_of(const Circuit& circuit) {
  return {{"multiplications", circuit.multiplications()}, {"depth", circuit.depth()}};
}

/// A product with something public, such as the mask of the rows in use, is not counted.
io::Json size_of(const plan::Work& work) {
  plan::InputEstimates inputs;
  for (const bool encrypted : work.jobs[0].encrypted)
    inputs.push_back(encrypted ? std::optional(exact::Estimate{}) : std::nullopt);
  const std::vector<plan::Node> nodes = plan::build_dataflow(work.jobs[0].circuit, inputs);
  return {{"multiplications", std::ranges::count(nodes, plan::Node::Kind::product, &plan::Node::kind)},
          {"depth", work.purpose.depth}};
}

io::Json describe_columns(const std::vector<ColumnSpec>& inputs, const Circuit& circuit) {
  return {{"inputs", io::columns_to_json(inputs)},
          {"outputs", io::columns_to_json(specs_of(circuit.outputs()))}};
}

/// A built-in program is described on one column.
io::Json describe_real(const program::Program& program) {
  plan::Request request{.circuits = {program}};
  if (program.statistics) request.columns = {{"x", ColumnType::real({-1}, {1})}};
  const plan::reals::Work work = plan::reals::work_for(request);
  const real::Circuit& circuit = work.scenarios[0].jobs[0].circuit;
  std::vector<ColumnSpec> outputs;
  for (const real::Output& output : circuit.outputs)
    if (output.guard == 0) outputs.push_back(output.spec);
  return {{"inputs", io::columns_to_json(work.scenarios[0].jobs[0].inputs)},
          {"outputs", io::columns_to_json(outputs)},
          {"multiplications", circuit.multiplications()},
          {"depth", circuit.depth()}};
}

}  // namespace

io::Json describe_computation(const Computation& computation) {
  io::Json report{{"kind", "circuit"}, {"name", name_of(computation)}};
  if (const Circuit* written = circuit_of(computation)) {
    const std::vector<Circuit> alternatives = alternatives_of(computation);
    report.update(describe_columns(specs_of(written->inputs()), *written));
    report.update(size_of(alternatives.front()));
    if (std::holds_alternative<Netlist>(computation))
      report.update({{"as_written", size_of(*written)}, {"shallowest", size_of(alternatives.back())}});
    return report;
  }
  if (const auto& program = std::get<program::Program>(computation); program.has_reals) {
    report.update(describe_real(program));
    return report;
  }
  const std::vector<plan::Work> ways = plan::ways_to_run({.circuits = {computation}});
  report.update(
      describe_columns(std::get<program::Program>(computation).declared_inputs(plan::kDefaultPlainModulus),
                       ways[0].jobs[0].circuit));
  report.update(size_of(ways[0]));
  if (ways.size() > 1) report["bit_sliced"] = size_of(ways[1]);
  return report;
}

}  // namespace hetool::cli
