#include "compile/job.h"

#include <algorithm>
#include <iterator>

namespace hetool::compile {

std::vector<ClearInput> Tables::clear_inputs() const {
  std::vector<ClearInput> columns;
  std::ranges::transform(feeds, std::back_inserter(columns), &engine::Feed::clear);
  return columns;
}

std::vector<language::InputColumn> Job::outputs() const {
  std::vector<language::InputColumn> columns;
  if (!analysis) {
    for (const Port& port : circuit_of(*computation)->outputs())
      columns.push_back({port.spec, port.encoding});
    return columns;
  }
  for (const language::OutputColumn& output : analysis->outputs)
    if (output.guard == 0) columns.push_back({output.spec, analysis->encoding_of(output, Form::whole)});
  return columns;
}

Job make_job(const Computation& computation, const language::Catalog& catalog) {
  Job job{&computation};
  if (const Circuit* circuit = circuit_of(computation))
    for (const Port& port : circuit->inputs())
      job.ports.push_back(catalog.find_column(port.spec.name, port.spec.type));
  else
    job.analysis = language::analyse(std::get<language::Query>(computation), catalog);
  return job;
}

}  // namespace hetool::compile
